// Finds the places where a proof could fail, and what is wrong with those where it could not.
import { FAKE } from './origins.mjs'
import { around, descendants, isAssignment, ts, unwrapped, variables, words } from './syntax.mjs'

const { SyntaxKind } = ts
const EXPECTS = ['throws', 'rejects']
const EQUALS = ['equal', 'strictEqual', 'deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual']
const LAX = ['ok', 'notEqual', 'notStrictEqual', 'notDeepEqual', 'notDeepStrictEqual']
const SAME = [SyntaxKind.EqualsEqualsToken, SyntaxKind.EqualsEqualsEqualsToken]

// A list of { node, trigger, flaw, expects, lax, whole }. Once the trigger has run, the check has. `expects` is whether
// it waits for an error. It would pass for any promise as the expression `lax`, and for an empty array as `whole`.
export function findChecks(file, imports, origins) {
  // The name of the assertion that a call makes, if it makes one.
  function assertion(node) {
    if (!ts.isCallExpression(node)) return undefined
    const [first, ...rest] = words(node.expression)
    // Of the methods of a result, only supertest's is one. `assert.rejects(…).catch(…)` is not.
    if (rest.includes('()')) return rest.at(-1) === 'expect' ? 'chained' : undefined
    const imported = imports.get(first)
    if (/^(node:)?assert(\/strict)?$/.test(imported?.from)) {
      const name = rest.at(-1) ?? imported.name
      return ['default', 'strict'].includes(name) ? 'ok' : name
    }
    if (first === 'expect') return rest.length ? undefined : 'expect'
    const isOthers = (first === 'assert' && imported) || (rest[0] === 'assert' && first !== 'console')
    return isOthers ? (rest.at(-1) ?? 'ok') : undefined
  }

  function alwaysFails(node) {
    const name = assertion(node)
    return name === 'fail' || (name === 'ok' && node.arguments[0]?.kind === SyntaxKind.FalseKeyword)
  }

  const isLoud = (node) => descendants(node).some((it) => ts.isThrowStatement(it) || alwaysFails(it))
  const examines = (node) => descendants(node).some((it) => assertion(it))

  function isSwallowed(node) {
    return [...around(node)].some(
      ([parent, child]) =>
        (parent.tryBlock === child && parent.catchClause && !isLoud(parent.catchClause)) ||
        (ts.isFunctionLike(parent) && methodCalled(parent.parent) === 'then' && isHushed(parent.parent)),
    )
  }

  // Whether a later link of the promise's chain is a `.catch()` that does nothing, or only prints.
  function isHushed(promise) {
    const next = promise.parent.parent
    if (!methodCalled(next) || next.expression.expression !== promise) return false
    if (methodCalled(next) !== 'catch') return isHushed(next)
    const [handler] = next.arguments
    const acts = (it) => ts.isThrowStatement(it) || isAssignment(it) || ts.isCallExpression(it)
    const prints = (it) => it && words(it)[0] === 'console'
    return prints(handler) || (ts.isFunctionLike(handler) && descendants(handler).filter(acts).every(prints))
  }

  function flawIn(inputs) {
    if (inputs.length && inputs.every((input) => origins.isLiteral(input))) return 'literal'
    return Math.max(...inputs.map((input) => origins.of(input))) === FAKE ? 'mock' : null
  }

  function ofCall(call, name) {
    const [first, second] = call.arguments
    const inputs = name === 'ok' || EXPECTS.includes(name) ? call.arguments.slice(0, 1) : call.arguments.slice(0, 2)
    if (isSwallowed(call) || isHushed(call)) return 'swallowed'
    const isLater = /^(rejects|doesNotReject)$/.test(name) || (name === 'chained' && !second)
    if (isLater && ts.isExpressionStatement(call.parent)) return 'unawaited'
    if (name === 'chained') return null
    if (name === 'doesNotThrow' && /^async\b/.test(first?.getText())) return 'unawaited'
    if (EXPECTS.includes(name)) {
      const body = first?.body?.statements ?? []
      if (body.length && body.every(ts.isThrowStatement)) return 'constant'
      return acceptsAnything(second) ? 'any exception' : flawIn(inputs)
    }
    const expectsTrue = name === 'ok' || (EQUALS.includes(name) && second?.kind === SyntaxKind.TrueKeyword)
    if (expectsTrue && flagsOfAnyError(call).includes(first?.getText())) return 'any exception'
    if (name === 'ok' ? isConstant(first, imports) : inputs.every((it) => !variables(it).length)) return 'constant'
    return EQUALS.includes(name) && second && isSame(first, second) ? 'constant' : flawIn(inputs)
  }

  // `assert.fail()` or a `throw` checks whatever keeps the test from reaching it.
  function avoided(node) {
    for (const [parent, child] of around(node)) {
      const guard = leavesBefore(parent, child) ?? parent
      if (ts.isTryStatement(guard)) {
        const isBlind = child !== guard.catchClause && !isLoud(guard.catchClause ?? node) && !examines(guard.catchClause)
        const isCaught = child === guard.tryBlock && isSwallowed(node)
        const flaw = isBlind ? 'any exception' : isCaught ? 'swallowed' : flawIn([guard.tryBlock])
        return { node, trigger: guard, flaw, expects: true }
      }
      if (ts.isIfStatement(guard)) {
        const flaw = isConstant(guard.expression, imports) ? 'constant' : flawIn([guard.expression])
        return { node, trigger: guard, flaw: isSwallowed(node) ? 'swallowed' : flaw }
      }
    }
    return { node, trigger: node, flaw: 'constant' }
  }

  return descendants(file).flatMap((node) => {
    if (alwaysFails(node) || ts.isThrowStatement(node)) return [avoided(node)]
    const name = assertion(node)
    const lax = LAX.includes(name) && node.arguments.find((it, place) => !place && !ts.isSpreadElement(it))
    const isOfAll = name === 'ok' && methodCalled(lax) === 'every' && !ts.isOptionalChain(lax)
    const whole = isOfAll && lax.expression.expression
    return name ? [{ node, trigger: node, flaw: ofCall(node, name), expects: EXPECTS.includes(name), lax, whole }] : []
  })
}

const methodCalled = (node) => node && ts.isCallExpression(node) && node.expression.name?.text

function leavesBefore(parent, child) {
  const earlier = parent.statements?.slice(0, parent.statements.indexOf(child)) ?? []
  return earlier.findLast((statement) => descendants(statement).some(ts.isReturnStatement))
}

// The `threw` of `catch { threw = true }` or `.catch((error) => (threw = error))`, in the function around the node.
function flagsOfAnyError(node) {
  const handlers = descendants([...around(node)].at(-1)[0]).flatMap((it) => {
    if (ts.isCatchClause(it)) return [[it.block, it.variableDeclaration]]
    const handler = methodCalled(it) === 'catch' && it.arguments[0]
    return handler?.body ? [[handler.body, handler.parameters[0]]] : []
  })
  return handlers.flatMap(([body, error]) => {
    const steps = body.statements?.map((it) => it.expression) ?? [unwrapped(body)]
    const assignments = steps.filter((it) => it && isAssignment(it))
    const values = ['true', error?.name.getText()]
    return assignments.filter((it) => values.includes(it.right.getText())).map((it) => it.left.getText())
  })
}

function acceptsAnything(expected) {
  if (!expected || ts.isStringLiteralLike(expected)) return true // a string there is the message, not a pattern
  const text = expected.getText().replace(/\s/g, '')
  return /^(Error|undefined|\/\.[*+]?\/|\{\}|\(?[\w:]*\)?=>(true|\{returntrue;?\}))$/.test(text)
}

function isConstant(test, imports) {
  test = unwrapped(test)
  if (!test || ts.isFunctionLike(test) || ts.isObjectLiteralExpression(test) || ts.isArrayLiteralExpression(test)) {
    return true
  }
  if (ts.isTypeOfExpression(test) || test.head?.text) return true // a word, or a template that starts with one
  // `every` or `length` was forgotten.
  if (['map', 'filter'].includes(methodCalled(test)) && ts.isFunctionLike(test.arguments[0])) return true
  if (ts.isIdentifier(test) && imports.get(test.text)?.name === 'default') return true
  if (ts.isBinaryExpression(test)) {
    const [left, operator, right] = [test.left, test.operatorToken.kind, test.right]
    if (operator === SyntaxKind.BarBarToken && [left, right].some(isTruthyLiteral)) return true
    if (operator === SyntaxKind.EqualsToken && isTruthyLiteral(right)) return true
    if (operator === SyntaxKind.BarBarToken && right.getText() === `!${left.getText()}`) return true
    if (SAME.includes(operator) && isSame(left, right)) return true
    if (/\.length\s*>=\s*0$/.test(test.getText()) && operator === SyntaxKind.GreaterThanEqualsToken) return true
  }
  return !variables(test).length && !descendants(test).some(ts.isCallExpression)
}

const isTruthyLiteral = (node) => /^(true|[1-9]\d*|'[^']+'|"[^"]+")$/.test(node.getText())

function isSame(one, other) {
  const calls = descendants(one).some((it) => ts.isCallExpression(it) || ts.isNewExpression(it))
  return !calls && one.getText() === other.getText()
}
