// Finds the places where a proof could fail, with what the syntax alone shows to be wrong with them.
import { CHAINED_EXPECT, EXPECT, alwaysFails, assertionName, isTest, testAround } from './assertions.mjs'
import { earlyReturnBefore, functionAround } from './branches.mjs'
import { asksOnlyForError, flawOfForm, itemsTestedBy } from './conditions.mjs'
import { PREDICATES } from './disturbing.mjs'
import { Formula } from './formula.mjs'
import { isLiteral } from './literals.mjs'
import { Origin } from './origins.mjs'
import { Flaw } from './report.mjs'
import { resolved } from './scopes.mjs'
import { ancestry, calledMethod, descendants, isAccess, isAssignment, isCallOrNew, ts, variablesIn } from './syntax.mjs'

const EXPECTS_AN_ERROR = ['throws', 'rejects']

/**
 * @typedef {object} Check
 * @property {object} node The assertion, or the `if` or `try` that keeps the test from a failure.
 * @property {?string} flaw Why it could not fail, as far as the syntax shows.
 * @property {?string} [flawIfHeld] Why its holding would show nothing, though its failure would.
 * @property {boolean} [acceptsAnyError]
 * @property {string} [assertion]
 * @property {object[]} operands The expressions that it tests.
 * @property {Formula} [formula]
 * @property {boolean} [isGuard] It is an `if` or a `try`.
 * @property {object} [failure] The `throw` or `assert.fail()` that it guards, or that it is.
 * @property {boolean} [mustHold] The test shows nothing if it begins and does not end true.
 * @property {boolean} [isCaughtByTest] A handler of the test's own would get its failure.
 * @property {object} [requiredBy] The test that shows nothing unless it runs.
 * @property {boolean} [isOptional] It is in a branch or handler that the test would pass without.
 * @property {boolean} [isInOptionalHandler]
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
    if (check.formula) check.flawIfHeld = flawOfForm(assertion, operands)
    if (this.#branches.adjustsFirst(node, operands)) check.flawIfHeld ??= Flaw.EITHER_WAY
    const expectsTrue = assertion === 'ok' || (!assertion.startsWith('not') && operands[1]?.getText() === 'true')
    if (check.formula && expectsTrue) {
      check.mayBeEmpty = itemsTestedBy(resolved(operands[0]))
      check.acceptsAnyError = asksOnlyForError(resolved(operands[0]))
    }
    const isForErrorsOnly = assertion === 'ifError' || check.flaw === Flaw.CONSTANT
    if (!isForErrorsOnly && !this.#branches.isChosenByProof(node)) check.requiredBy = testAround(node, this.#imports)
    return { ...check, ...this.#fateOfFailure(node) }
  }

  #checkOf(node, assertion, operands) {
    const check = { node, assertion, operands, isOptional: this.#branches.isOptional(node) }
    check.flaw = assertion === CHAINED_EXPECT ? null : this.#flawOfOperands(operands)
    check.isInOptionalHandler = this.#branches.isInOptionalHandler(node)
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
    const expectsIt = (call) =>
      EXPECTS_AN_ERROR.includes(assertionName(call, this.#imports)) &&
      /ERR_ASSERTION|AssertionError/.test(call.arguments[1]?.getText())
    const isCaughtByTest = this.#branches.handlersOf(node).length > 0
    return { mustHold: !ts.findAncestor(node.parent, expectsIt), isCaughtByTest }
  }

  // A `throw` is often there for the package to catch. It is a failure only if the test catches it itself.
  #failureAt(node) {
    const isInTestItself = isTest(functionAround(node).parent ?? node, this.#imports)
    const isUnconditional = isInTestItself && !this.#guardOf(node)
    const check = { node, failure: node, operands: [], flaw: isUnconditional ? Flaw.CONSTANT : null }
    if (!ts.isThrowStatement(node)) return { ...check, ...this.#fateOfFailure(node) }
    const guardsMore = ({ guarded }) => guarded.statements?.length !== 1
    return { ...check, mustHold: this.#branches.handlersOf(node).some(guardsMore), isCaughtByTest: true }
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
  while (node.parent.expression === node && (isAccess(node.parent) || isCallOrNew(node.parent))) node = node.parent
  return node
}

// supertest sends nothing until it is awaited, or given a callback.
function isUnsentRequest(call, assertion) {
  return assertion === CHAINED_EXPECT && call.arguments.length < 2 && ts.isExpressionStatement(call.parent)
}
