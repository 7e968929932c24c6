// Finds the places where a proof could fail, and what is wrong with those where it could not.
import { FAKE } from './origins.mjs'
import { around, descendants, ts, unwrapped, variables, words } from './syntax.mjs'

const { SyntaxKind } = ts
const EXPECTS = ['throws', 'rejects']
const EQUALS = ['equal', 'strictEqual', 'deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual']
const SAME = [SyntaxKind.EqualsEqualsToken, SyntaxKind.EqualsEqualsEqualsToken]

// A list of { node, trigger, flaw }. Once the trigger has run, the check has.
export function findChecks(file, imports, origins) {
  // The name of the assertion that a call makes, if it makes one.
  function assertion(node) {
    if (!ts.isCallExpression(node)) return undefined
    const [first, ...rest] = words(node.expression)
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
      ([parent, child]) => parent.tryBlock === child && parent.catchClause && !isLoud(parent.catchClause),
    )
  }

  function flawIn(inputs) {
    if (inputs.length && inputs.every((input) => origins.isLiteral(input))) return 'literal'
    return Math.max(...inputs.map((input) => origins.of(input))) === FAKE ? 'mock' : null
  }

  function ofCall(call, name) {
    const [first, second] = call.arguments
    const inputs = name === 'ok' || EXPECTS.includes(name) ? call.arguments.slice(0, 1) : call.arguments.slice(0, 2)
    if (isSwallowed(call)) return 'swallowed'
    if (EXPECTS.includes(name)) {
      const body = first?.body?.statements ?? []
      if (body.length && body.every(ts.isThrowStatement)) return 'constant'
      return acceptsAnything(second) ? 'any exception' : flawIn(inputs)
    }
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
        return { node, trigger: guard, flaw }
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
    return name ? [{ node, trigger: node, flaw: ofCall(node, name) }] : []
  })
}

function leavesBefore(parent, child) {
  const earlier = parent.statements?.slice(0, parent.statements.indexOf(child)) ?? []
  return earlier.findLast((statement) => descendants(statement).some(ts.isReturnStatement))
}

function acceptsAnything(expected) {
  if (!expected || ts.isStringLiteralLike(expected)) return true // a string there is the message, not a pattern
  return ['Error', 'undefined', '/./', '/.*/', '/.+/', '()=>true', '{}'].includes(expected.getText().replace(/\s/g, ''))
}

function isConstant(test, imports) {
  test = unwrapped(test)
  if (!test || ts.isFunctionLike(test) || ts.isObjectLiteralExpression(test) || ts.isArrayLiteralExpression(test)) {
    return true
  }
  if (ts.isIdentifier(test) && imports.get(test.text)?.name === 'default') return true
  if (ts.isBinaryExpression(test)) {
    const [left, operator, right] = [test.left, test.operatorToken.kind, test.right]
    if (operator === SyntaxKind.BarBarToken && [left, right].some((it) => /^(true|1)$/.test(it.getText()))) return true
    if (operator === SyntaxKind.BarBarToken && right.getText() === `!${left.getText()}`) return true
    if (SAME.includes(operator) && isSame(left, right)) return true
    if (/\.length\s*>=\s*0$/.test(test.getText()) && operator === SyntaxKind.GreaterThanEqualsToken) return true
  }
  return !variables(test).length && !descendants(test).some(ts.isCallExpression)
}

function isSame(one, other) {
  const calls = descendants(one).some((it) => ts.isCallExpression(it) || ts.isNewExpression(it))
  return !calls && one.getText() === other.getText()
}
