// Finds the places where a proof could fail, with what the syntax alone shows to be wrong with them.
import { CHAINED_EXPECT, EXPECT, alwaysFails, assertionName, isTest, testAround } from './assertions.mjs'
import { earlyReturnBefore, functionAround } from './branches.mjs'
import { PREDICATES } from './disturbing.mjs'
import { Formula } from './formula.mjs'
import { isLiteral } from './literals.mjs'
import { Origin } from './origins.mjs'
import { Flaw } from './report.mjs'
import { ancestry, calledMethod, descendants, isAssignment, ts, unwrapped, variablesIn } from './syntax.mjs'

const EXPECTS_AN_ERROR = ['throws', 'rejects']

/**
 * @typedef {object} Check
 * @property {object} node The assertion, or the `if` or `try` that keeps the test from a failure.
 * @property {?string} flaw Why it could not fail, as far as the syntax shows.
 * @property {string} [assertion]
 * @property {object[]} operands The expressions that it tests.
 * @property {Formula} [formula]
 * @property {boolean} [isGuard] It is an `if` or a `try`.
 * @property {object} [failure] The `throw` or `assert.fail()` that it guards, or that it is.
 * @property {boolean} [mustHold] The test shows nothing if it begins and does not end true.
 * @property {boolean} [isCaughtByTest] A handler of the test's own would get its failure.
 * @property {object} [requiredBy] The test that shows nothing unless it runs.
 * @property {boolean} [isOptional]
 * @property {object[]} [blindHandlers] If one of these has run, any error would have passed it.
 * @property {object} [expected] The argument that says which error is expected.
 * @property {object} [mayBeEmpty] An expression that would pass if it turned out to be an empty array.
 */

export class CheckFinder {
  #imports
  #origins
  #sources
  #branches

  constructor(imports, origins, sources, branches) {
    this.#imports = imports
    this.#origins = origins
    this.#sources = sources
    this.#branches = branches
  }

  /** @returns {Check[]} */
  checksAt(node) {
    if (alwaysFails(node, this.#imports)) return [this.#failureAt(node), this.#guardOf(node)].filter(Boolean)
    const assertion = assertionName(node, this.#imports)
    return assertion ? [this.#assertionAt(node, assertion)] : []
  }

  #assertionAt(call, assertion) {
    const node = assertion === EXPECT ? wholeChain(call) : call
    const operands = operandsOf(call, assertion)
    const check = this.#checkOf(node, assertion, operands)
    if (EXPECTS_AN_ERROR.includes(assertion)) Object.assign(check, this.#expectationOf(call, check.flaw))
    if (assertion === EXPECT && node === call) check.flaw = Flaw.CONSTANT
    if (isUnsentRequest(call, assertion)) check.flaw = Flaw.UNAWAITED
    if (assertion === 'ok' && operands.length > 0) {
      const condition = unwrapped(operands[0])
      check.mayBeEmpty = itemsTestedBy(condition)
      if (isChoiceOfValues(condition)) check.flaw ??= Flaw.EITHER_WAY
    }
    const isForErrorsOnly = assertion === 'ifError' || check.flaw === Flaw.CONSTANT
    if (!isForErrorsOnly && !this.#branches.isChosenByProof(node)) check.requiredBy = testAround(node, this.#imports)
    return { ...check, ...this.#fateOfFailure(node) }
  }

  #checkOf(node, assertion, operands) {
    const check = { node, assertion, operands, isOptional: this.#branches.isOptional(node) }
    check.flaw = assertion === CHAINED_EXPECT ? null : this.#flawOfOperands(operands)
    if (this.#branches.isSwallowed(node)) check.flaw ??= Flaw.SWALLOWED
    check.blindHandlers = this.#branches.blindHandlersBehind(operands).map((handler) => handler.node)
    if (assertion in PREDICATES && operands.length > 0 && !operands.some(ts.isSpreadElement)) {
      check.formula = new Formula(operands, assertion === 'ok', this.#origins, this.#sources)
    }
    return check
  }

  #flawOfOperands(operands) {
    const isComputed = (operand) => variablesIn(operand).length > 0 || descendants(operand).some(ts.isCallExpression)
    if (!operands.some(isComputed)) return Flaw.CONSTANT
    if (operands.every((operand) => isLiteral(operand, this.#origins))) return Flaw.LITERAL
    if (this.#origins.highest(operands) === Origin.FAKE) return Flaw.MOCK
    return null
  }

  // A validator that keeps the error is not shown a decoy. Its own assertions, or later ones, must tell the error.
  #expectationOf(call, flaw) {
    const [action, expected] = call.arguments
    const statements = action?.body?.statements ?? []
    if (statements.length > 0 && statements.every(ts.isThrowStatement)) return { flaw: Flaw.CONSTANT }
    const keepsError = (node) => isAssignment(node) || calledMethod(node) === 'push'
    if (!expected || descendants(expected).some(keepsError)) return { flaw: flaw ?? Flaw.ANY_EXCEPTION }
    return { expected }
  }

  // An assertion inside `assert.throws` may be the very error that is expected.
  #fateOfFailure(node) {
    const expectsIt = (ancestor) =>
      EXPECTS_AN_ERROR.includes(assertionName(ancestor.parent ?? ancestor, this.#imports)) &&
      ancestor.parent.arguments[0] === ancestor &&
      /ERR_ASSERTION|AssertionError/.test(ancestor.parent.arguments[1]?.getText())
    return { mustHold: !ts.findAncestor(node, expectsIt), isCaughtByTest: tryAround(node) !== undefined }
  }

  // A `throw` is often there for the package to catch. It is a check only if the test's own `try` is around it.
  #failureAt(node) {
    const isInTestItself = isTest(functionAround(node).parent ?? node, this.#imports)
    const isUnconditional = isInTestItself && !this.#guardOf(node)
    const check = { node, failure: node, operands: [], flaw: isUnconditional ? Flaw.CONSTANT : null }
    if (!ts.isThrowStatement(node)) return { ...check, ...this.#fateOfFailure(node) }
    const mustHold = tryAround(node)?.tryBlock.statements.length > 1
    return { ...check, mustHold, isCaughtByTest: true }
  }

  // `assert.fail()` or a `throw` checks whatever keeps the test from reaching it.
  #guardOf(failure) {
    for (const [parent, child] of ancestry(failure)) {
      const node = earlyReturnBefore(parent, child) ?? parent
      if (ts.isIfStatement(node)) return { ...this.#checkOf(node, 'ok', [node.expression]), failure, isGuard: true }
      if (ts.isTryStatement(node)) {
        const check = { ...this.#checkOf(node, undefined, [node.tryBlock]), failure, isGuard: true, blindHandlers: [] }
        const forbidsErrors = child === node.catchClause
        return forbidsErrors ? check : { ...check, flaw: Flaw.ANY_EXCEPTION }
      }
    }
    return undefined
  }
}

// What comes after them is a message, or says which error is expected.
function operandsOf(call, assertion) {
  const takesOne = ['ok', 'ifError', 'doesNotThrow', 'doesNotReject', EXPECT, ...EXPECTS_AN_ERROR].includes(assertion)
  return call.arguments.slice(0, takesOne ? 1 : 2)
}

// All of `expect(value).to.equal(1)`.
function wholeChain(call) {
  let node = call
  while (node.parent.expression === node && (ts.isPropertyAccessExpression(node.parent) || ts.isCallExpression(node.parent))) {
    node = node.parent
  }
  return node
}

// supertest sends nothing until it is awaited, or given a callback.
function isUnsentRequest(call, assertion) {
  return assertion === CHAINED_EXPECT && call.arguments.length < 2 && ts.isExpressionStatement(call.parent)
}

// The `items` of `items.every(…)`.
function itemsTestedBy(condition) {
  return calledMethod(condition) === 'every' && !ts.isOptionalChain(condition) ? condition.expression.expression : undefined
}

// `[200, 404].includes(status)`.
function isChoiceOfValues(condition) {
  if (calledMethod(condition) !== 'includes') return false
  const choices = condition.expression.expression
  return choices !== undefined && ts.isArrayLiteralExpression(choices) && choices.elements.length > 1
}

// The `try` of the same function whose handler would get what the node throws.
function tryAround(node) {
  for (const [parent, child] of ancestry(node)) {
    if (parent.tryBlock === child && parent.catchClause) return parent
  }
  return undefined
}
