// Recognises the calls that make up a proof: its tests and its assertions.
import { CALL, descendants, nameParts, ts, unwrapped } from './syntax.mjs'

const ASSERT_MODULE = /^(node:)?assert(\/strict)?$/
const COMPARISON = /^([!=]==?|[<>]=?|instanceof)$/
const TEST_FUNCTION_PARTS = ['default', 'test', 'it', 'only', 'skip', 'todo']

export const EXPECT = 'expect' // chai's `expect(value).to.equal(1)`
export const CHAINED_EXPECT = 'chained' // supertest's `request(app).get('/').expect(200)`

export function isTest(node, imports) {
  if (!ts.isCallExpression(node) || node.arguments.length === 0) return false
  const [first, ...rest] = nameParts(node.expression)
  const imported = imports.get(first)
  if (imported?.from === 'node:test') {
    return [imported.name, ...rest].every((part) => TEST_FUNCTION_PARTS.includes(part))
  }
  const isSubtest = rest.length === 1 && rest[0] === 'test' // `t.test(…)`
  return isSubtest && ts.isFunctionLike(node.arguments.at(-1))
}

export function containsTest(node, imports) {
  return descendants(node).some((descendant) => isTest(descendant, imports))
}

// The nearest test that the node is written in.
export function testAround(node, imports) {
  return ts.findAncestor(node.parent, (ancestor) => isTest(ancestor, imports))
}

// The name of the assertion that the node makes, if it makes one. A bare `assert(…)` is 'ok'.
export function assertionName(node, imports) {
  if (!ts.isCallExpression(node)) return undefined
  const [first, ...rest] = nameParts(node.expression)
  const method = rest.at(-1)
  if (rest.includes(CALL)) {
    // Of the methods of a result, only supertest's is an assertion. `assert.rejects(…).catch(…)` is not.
    return method === 'expect' ? CHAINED_EXPECT : undefined
  }
  const imported = imports.get(first)
  if (imported && ASSERT_MODULE.test(imported.from)) {
    const name = method ?? imported.name
    return ['default', 'strict'].includes(name) ? 'ok' : name
  }
  if (first === 'expect' && method === undefined) return EXPECT
  if (first === 'expect' && method === 'fail') return method
  const isFromAnotherLibrary = imported !== undefined && [first, imported.name].includes('assert')
  const isOnAnObject = rest[0] === 'assert' && first !== 'console' // `t.assert.equal(…)`
  if (isFromAnotherLibrary || isOnAnObject) return method ?? 'ok'
  return undefined
}

// A `throw`, `assert.fail()` or `assert(false)`.
export function alwaysFails(node, imports) {
  if (ts.isThrowStatement(node)) return true
  const assertion = assertionName(node, imports)
  return assertion === 'fail' || (assertion === 'ok' && node.arguments[0]?.kind === ts.SyntaxKind.FalseKeyword)
}

// A statement that is written as a check and can never fail: a bare comparison, or `console.assert(…)`.
export function isUnasserted(statement) {
  if (!ts.isExpressionStatement(statement)) return false
  const expression = unwrapped(statement.expression)
  if (ts.isBinaryExpression(expression)) return COMPARISON.test(expression.operatorToken.getText())
  return nameParts(expression).join('.') === `console.assert.${CALL}`
}
