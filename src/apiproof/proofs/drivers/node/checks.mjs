// Finds the places where a proof could fail, and what is wrong with those where it could not.
import { acceptsAnyError, flagsSetByAnyError, isRejectionIgnored } from './catching.mjs'
import { isConstant, isSameValue } from './constants.mjs'
import { isLiteral } from './literals.mjs'
import { Origin } from './origins.mjs'
import { Flaw } from './report.mjs'
import { CALL, ancestry, calledMethod, descendants, nameParts, ts, variablesIn } from './syntax.mjs'

const ASSERT_MODULE = /^(node:)?assert(\/strict)?$/
const CHAINED_EXPECT = 'chained' // supertest's `request(app).get('/').expect(200)`
const EXPECTS_AN_ERROR = ['throws', 'rejects']
const RETURNS_A_PROMISE = ['rejects', 'doesNotReject']
const EQUALITIES = ['equal', 'strictEqual', 'deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual']
const PASSES_FOR_ANY_PROMISE = ['ok', 'notEqual', 'notStrictEqual', 'notDeepEqual', 'notDeepStrictEqual']

/**
 * @typedef {object} Check
 * @property {object} node The assertion or `throw`.
 * @property {object} trigger Once this has run, the check has.
 * @property {?string} flaw Why it could not fail, as far as the syntax shows.
 * @property {boolean} [expectsError]
 * @property {object} [mayBePromise] An expression that would pass if it turned out to be any promise.
 * @property {object} [mayBeEmpty] An expression that would pass if it turned out to be an empty array.
 */

/** @returns {Check[]} */
export function findChecks(file, imports, origins) {
  const finder = new Finder(imports, origins)
  const checks = []
  for (const node of descendants(file)) {
    const check = finder.checkAt(node)
    if (check) checks.push(check)
  }
  return checks
}

class Finder {
  #imports
  #origins

  constructor(imports, origins) {
    this.#imports = imports
    this.#origins = origins
  }

  checkAt(node) {
    if (this.#alwaysFails(node)) return this.#guardOf(node)
    const assertion = this.#assertionName(node)
    if (!assertion) return undefined
    return {
      node,
      trigger: node,
      flaw: this.#flawOfAssertion(node, assertion),
      expectsError: EXPECTS_AN_ERROR.includes(assertion),
      ...valuesToWatch(node, assertion),
    }
  }

  // The name of the assertion that the node makes, if it makes one. A bare `assert(…)` is 'ok'.
  #assertionName(node) {
    if (!ts.isCallExpression(node)) return undefined
    const [first, ...rest] = nameParts(node.expression)
    const method = rest.at(-1)
    if (rest.includes(CALL)) {
      // Of the methods of a result, only supertest's is an assertion. `assert.rejects(…).catch(…)` is not.
      return method === 'expect' ? CHAINED_EXPECT : undefined
    }
    const imported = this.#imports.get(first)
    if (imported && ASSERT_MODULE.test(imported.from)) {
      const name = method ?? imported.name
      return ['default', 'strict'].includes(name) ? 'ok' : name
    }
    if (first === 'expect') return rest.length === 0 ? 'expect' : undefined
    const isFromAnotherLibrary = first === 'assert' && imported !== undefined
    const isOnAnObject = rest[0] === 'assert' && first !== 'console' // `t.assert.equal(…)`
    if (isFromAnotherLibrary || isOnAnObject) return method ?? 'ok'
    return undefined
  }

  // A `throw`, `assert.fail()` or `assert(false)`.
  #alwaysFails(node) {
    if (ts.isThrowStatement(node)) return true
    const assertion = this.#assertionName(node)
    return assertion === 'fail' || (assertion === 'ok' && node.arguments[0]?.kind === ts.SyntaxKind.FalseKeyword)
  }

  #isQuiet(catchClause) {
    return !descendants(catchClause).some((node) => this.#alwaysFails(node))
  }

  #ignoresAnyError(catchClause) {
    return this.#isQuiet(catchClause) && !descendants(catchClause).some((node) => this.#assertionName(node))
  }

  // Whether something around the node would catch its failure and ignore it.
  #isSwallowed(node) {
    for (const [parent, child] of ancestry(node)) {
      if (parent.tryBlock === child && parent.catchClause && this.#isQuiet(parent.catchClause)) return true
      const isThenCallback = ts.isFunctionLike(parent) && calledMethod(parent.parent) === 'then'
      if (isThenCallback && isRejectionIgnored(parent.parent)) return true
    }
    return false
  }

  #flawOfAssertion(call, assertion) {
    if (this.#isSwallowed(call) || isRejectionIgnored(call)) return Flaw.SWALLOWED
    if (isUnawaited(call, assertion)) return Flaw.UNAWAITED
    if (assertion === CHAINED_EXPECT) return null
    if (EXPECTS_AN_ERROR.includes(assertion)) return this.#flawOfExpectation(call)
    if (testsFlagOfAnyError(call, assertion)) return Flaw.ANY_EXCEPTION
    if (assertion === 'ok') return this.#flawOfCondition(call.arguments[0])
    return this.#flawOfComparison(call, assertion)
  }

  #flawOfExpectation(call) {
    const [action, expected] = call.arguments
    const statements = action?.body?.statements ?? []
    if (statements.length > 0 && statements.every(ts.isThrowStatement)) return Flaw.CONSTANT
    if (acceptsAnyError(expected)) return Flaw.ANY_EXCEPTION
    return this.#flawOfInputs([action])
  }

  #flawOfCondition(condition) {
    if (isConstant(condition, this.#imports)) return Flaw.CONSTANT
    return this.#flawOfInputs([condition])
  }

  #flawOfComparison(call, assertion) {
    const [actual, expected] = call.arguments
    const inputs = call.arguments.slice(0, 2) // a third is the message
    if (inputs.every((input) => variablesIn(input).length === 0)) return Flaw.CONSTANT
    if (EQUALITIES.includes(assertion) && expected && isSameValue(actual, expected)) return Flaw.CONSTANT
    return this.#flawOfInputs(inputs)
  }

  #flawOfInputs(inputs) {
    if (inputs.every((input) => isLiteral(input, this.#origins))) return Flaw.LITERAL
    if (this.#origins.highest(inputs) === Origin.FAKE) return Flaw.MOCK
    return null
  }

  // `assert.fail()` or a `throw` checks whatever keeps the test from reaching it.
  #guardOf(failure) {
    for (const [parent, child] of ancestry(failure)) {
      const guard = earlyReturnBefore(parent, child) ?? parent
      if (ts.isTryStatement(guard)) {
        return { node: failure, trigger: guard, flaw: this.#flawOfTry(guard, child, failure), expectsError: true }
      }
      if (ts.isIfStatement(guard)) {
        const flaw = this.#flawOfCondition(guard.expression)
        return { node: failure, trigger: guard, flaw: this.#isSwallowed(failure) ? Flaw.SWALLOWED : flaw }
      }
    }
    return { node: failure, trigger: failure, flaw: Flaw.CONSTANT }
  }

  // `branch` is the block, clause or later statement that holds the failure.
  #flawOfTry({ tryBlock, catchClause }, branch, failure) {
    if (catchClause && branch !== catchClause && this.#ignoresAnyError(catchClause)) return Flaw.ANY_EXCEPTION
    if (branch === tryBlock && this.#isSwallowed(failure)) return Flaw.SWALLOWED
    return this.#flawOfInputs([tryBlock])
  }
}

function isUnawaited(call, assertion) {
  const [first, second] = call.arguments
  if (assertion === 'doesNotThrow') return first !== undefined && /^async\b/.test(first.getText())
  // supertest gives a promise unless it is given a callback.
  const givesPromise = RETURNS_A_PROMISE.includes(assertion) || (assertion === CHAINED_EXPECT && !second)
  return givesPromise && ts.isExpressionStatement(call.parent)
}

function testsFlagOfAnyError(call, assertion) {
  const [actual, expected] = call.arguments
  const equalsTrue = EQUALITIES.includes(assertion) && expected?.kind === ts.SyntaxKind.TrueKeyword
  return (assertion === 'ok' || equalsTrue) && flagsSetByAnyError(call).includes(actual?.getText())
}

// The expressions in which only a run can show a flaw.
function valuesToWatch(call, assertion) {
  const [actual] = call.arguments
  if (!PASSES_FOR_ANY_PROMISE.includes(assertion) || !actual || ts.isSpreadElement(actual)) return {}
  if (assertion === 'ok' && calledMethod(actual) === 'every' && !ts.isOptionalChain(actual)) {
    return { mayBePromise: actual, mayBeEmpty: actual.expression.expression }
  }
  return { mayBePromise: actual }
}

// The nearest earlier statement of the block that may return.
function earlyReturnBefore(parent, child) {
  if (!parent.statements) return undefined
  const earlier = parent.statements.slice(0, parent.statements.indexOf(child))
  return earlier.findLast((statement) => descendants(statement).some(ts.isReturnStatement))
}
