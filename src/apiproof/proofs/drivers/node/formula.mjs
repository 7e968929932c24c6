// Splits what a check tests into its inputs and the operators that join them.
// The operators have no effects, so they can be run again on other inputs, with no second call of the package.
import { handlerAt } from './branches.mjs'
import { isLiteral } from './literals.mjs'
import { Origin } from './origins.mjs'
import { declarationOf, resolved, usesOf, valuesOf } from './scopes.mjs'
import { calledMethod, descendants, isAccess, isAssignment, isCallOrNew, lastName, ts, unwrapped } from './syntax.mjs'

const { SyntaxKind } = ts
const KEYWORDS = ['true', 'false', 'null', 'undefined', 'NaN', 'Infinity']
const OPERATORS = '=== !== == != < <= > >= && || ?? + - * / % **'.split(' ')
const LOGICAL = ['&&', '||']
const GIVES_POSITION = /index|search|compare/i
const FINDS_OR_NOT = /^(at|exec|find|get|lookup|match|query)/

/**
 * @typedef {object} Input
 * @property {Set<object>} nodes Where it is written.
 * @property {boolean} isFixed The proof wrote its value down.
 * @property {boolean} isFresh An object or array that is made on the spot, so nothing else is the same one.
 * @property {boolean} isRead A member of the package, or of what it gave.
 * @property {boolean} isReadAgain A variable that later code reads too.
 * @property {boolean} isSearch Null or -1 is its way to say no, as for `text.match(…)` and `text.indexOf(…)`.
 * @property {string} [member] The name of the property, if it is one.
 * @property {boolean} isCount A length or size.
 * @property {boolean} isOnlyTruthy Nothing is asked of it but that it is truthy.
 * @property {boolean} mayBeAbsent A property or the result of a search, so that being truthy says that it is there.
 * @property {boolean} isExport
 */

export class Formula {
  /** @type {Input[]} */
  inputs = []
  constants = []
  looseComparisons = [] // each gives the two sides of a `==`
  #inputsByText = new Map()
  #origins
  #sources

  // `isCondition` says that the one operand is only tested for truth.
  constructor(operands, isCondition, origins, sources) {
    this.#origins = origins
    this.#sources = sources
    // From the values of the inputs to those of the operands.
    this.evaluate = compile(`[${operands.map((operand) => this.#code(operand, isCondition))}]`)
    const [first, second] = operands.map(unwrapped)
    this.repeatsItself = isCallOrNew(first) && first.getText() === second?.getText()
    const condition = unwrapped(operands[0])
    if (isCondition && condition.operatorToken?.kind === SyntaxKind.BarBarToken) {
      this.firstAlternative = compile(this.#code(leftmost(condition), true))
    }
  }

  #code(node, isCondition) {
    if (ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isNonNullExpression(node)) {
      return this.#code(node.expression, isCondition)
    }
    if (isConstant(node)) {
      this.constants.push(compile(node.getText())())
      return `(${node.getText()})`
    }
    if (ts.isTypeOfExpression(node)) return `(typeof ${this.#code(node.expression, false)})`
    if (node.operator === SyntaxKind.ExclamationToken) return `(!${this.#code(node.operand, true)})`
    if (ts.isCallExpression(node) && node.expression.getText() === 'Boolean' && node.arguments.length === 1) {
      return `(!!${this.#code(node.arguments[0], true)})`
    }
    if (isAssignment(node)) return this.#code(node.right, isCondition)
    const operator = node.operatorToken?.getText()
    if (!OPERATORS.includes(operator)) return `inputs[${this.#numberOf(node, isCondition)}]`
    const areConditions = isCondition && LOGICAL.includes(operator)
    const [left, right] = [this.#code(node.left, areConditions), this.#code(node.right, areConditions)]
    if (operator === '==' && ![left, right].some((side) => /^\((null|undefined)\)$/.test(side))) {
      this.looseComparisons.push(compile(`[${left}, ${right}]`))
    }
    return `(${left} ${operator} ${right})`
  }

  #numberOf(node, isCondition) {
    // Two calls that look the same may still give different values.
    const isFresh = ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node)
    const key = isFresh || descendants(node).some(isCallOrNew) ? node : node.getText()
    if (!this.#inputsByText.has(key)) {
      this.#inputsByText.set(key, this.inputs.length)
      this.inputs.push({
        nodes: new Set(),
        isFixed: isLiteral(node, this.#origins),
        isFresh,
        isRead: isAccess(node) && this.#origins.of(node.expression) !== Origin.NEITHER,
        isReadAgain: ts.isIdentifier(node) && usesOf(declarationOf(node) ?? node).some((use) => use.pos > node.pos),
        isSearch: isSearch(resolved(node), isCondition),
        member: ts.isPropertyAccessExpression(node) ? node.name.text.replace(/\W/g, '') : undefined,
        isCount: isAccess(node) && ['length', 'size'].includes(lastName(node)),
        isOnlyTruthy: true,
        mayBeAbsent: this.#mayBeAbsent(node, new Set()),
        isExport: this.#sources.importedPath(node) !== undefined,
      })
    }
    const number = this.#inputsByText.get(key)
    this.inputs[number].nodes.add(node)
    this.inputs[number].isOnlyTruthy &&= isCondition
    return number
  }

  #mayBeAbsent(expression, visited) {
    const node = unwrapped(expression)
    const path = this.#sources.importedPath(node)
    if (path) return path.length > 1 || isAccess(node)
    if (isAccess(node)) return !ts.findAncestor(node, handlerAt)
    if (ts.isCallExpression(node)) return !ts.isAwaitExpression(expression) && FINDS_OR_NOT.test(calledMethod(node))
    const declaration = ts.isIdentifier(node) && declarationOf(node)
    if (!declaration || visited.has(declaration)) return false
    visited.add(declaration)
    const isWhole = ts.isVariableDeclaration(declaration) && ts.isIdentifier(declaration.name)
    const values = valuesOf(declaration)
    return !isWhole || values.length === 0 || values.some((value) => this.#mayBeAbsent(value, visited))
  }
}

function isSearch(node, isCondition) {
  const method = calledMethod(node) ?? ''
  return GIVES_POSITION.test(method) || (isCondition && FINDS_OR_NOT.test(method))
}

function isConstant(node) {
  if (node.operator === SyntaxKind.MinusToken) return isConstant(node.operand)
  return ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) || KEYWORDS.includes(node.getText())
}

function leftmost(alternatives) {
  let node = alternatives
  while (node.operatorToken?.kind === SyntaxKind.BarBarToken) node = node.left
  return node
}

function compile(code) {
  return new Function('inputs', `return ${code}`)
}
