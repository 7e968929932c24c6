// Inserts the calls of tracker.mjs into a proof. Each names its place by the number of a mark.
import { isUnasserted } from './assertions.mjs'
import { Insertions } from './insertions.mjs'
import { declarationOf } from './scopes.mjs'
import { descendants, encloses, lineOf, ts, variablesIn } from './syntax.mjs'

const TRACKER = 'globalThis.__apiproof'
const TAKES_AN_ACTION = ['throws', 'rejects', 'doesNotThrow']

export class Marker {
  marks = []

  constructor(text) {
    this.insertions = new Insertions(text)
  }

  markTest(call) {
    const number = this.#mark({ node: call })
    this.insertions.wrapOutermost(call.arguments.at(-1), `${TRACKER}.watch(${number},`, ')')
  }

  markStep(node, evaluated, usesPackage) {
    const number = this.#mark({ node, evaluated, usesPackage, isUnasserted: isUnasserted(node) })
    this.insertions.precede(node, `${TRACKER}.step(${number})`)
  }

  /** @param {import('./checks.mjs').Check} check */
  markCheck(check) {
    const { node, assertion, formula, expected, mayBeEmpty } = check
    const variables = formula ? repeatableVariables(check.operands) : []
    const number = this.#mark({ ...check, areParameters: variables.map(isParameter) })
    this.insertions.precede(node, `${TRACKER}.begin(${number}${repetition(check.operands, variables)})`)
    if (check.failure === node) return

    if (!check.isGuard) this.#wrap(node, 'held', number)
    if (check.isGuard && formula) this.#wrap(node.expression, 'held', number)
    for (const [position, input] of (formula?.inputs ?? []).entries()) {
      for (const place of input.nodes) this.#wrap(place, 'input', `${number},${position}`, 2)
    }
    if (mayBeEmpty) this.#wrap(mayBeEmpty, 'items', number)
    if (expected) this.#wrap(expected, 'expected', number)
    if (TAKES_AN_ACTION.includes(assertion)) this.#wrap(check.operands[0], 'action', number)
    if (assertion === 'ok' && !check.isGuard) this.#wrap(node.arguments[1], 'message', number)
  }

  markHandler({ node, error }) {
    const number = this.#mark({ node })
    if (ts.isCatchClause(node)) {
      this.insertions.startBlock(node.block, `${TRACKER}.caught(${number},${error?.name.text})`)
    } else {
      this.#wrap(node, 'handler', number)
    }
  }

  markReceiver({ node, members }) {
    this.insertions.wrap(node, `${TRACKER}.read[${this.#mark({ node, members })}](`, ')', { inset: 3 })
  }

  #wrap(node, method, leadingArguments, inset = 1) {
    if (!node || ts.isSpreadElement(node)) return
    this.insertions.wrap(node, `${TRACKER}.${method}(${leadingArguments},`, ')', { inset })
  }

  #mark(fields) {
    return this.marks.push({ line: lineOf(fields.node), ...fields }) - 1
  }
}

// The proof's own variables in the operands. There are none if a plain function could not evaluate the operands.
function repeatableVariables(operands) {
  const suspends = (node) => ts.isAwaitExpression(node) || ts.isYieldExpression(node)
  if (operands.some((operand) => descendants(operand).some(suspends))) return []
  const variables = new Map()
  for (const operand of operands) {
    for (const variable of variablesIn(operand)) {
      const declaration = declarationOf(variable)
      if (declaration && !encloses(operand, declaration)) variables.set(variable.text, variable)
    }
  }
  return [...variables.values()]
}

function isParameter(variable) {
  return ts.isParameter(declarationOf(variable))
}

// Two more arguments: one gives the variables' values, and one the operands for any such values.
function repetition(operands, variables) {
  if (variables.length === 0) return ''
  const names = variables.map((variable) => variable.text)
  return `,()=>[${names}],(${names})=>[${operands.map((operand) => operand.getText())}]`
}
