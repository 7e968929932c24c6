// The ways in which a proof may catch too much.
import { ancestors, calledMethod, descendants, isAssignment, nameParts, ts, unwrapped } from './syntax.mjs'

// With its spaces removed: `Error`, `undefined`, `/.*/`, `{}`, or a function that returns true.
const MATCHES_ANY_ERROR = /^(Error|undefined|\/\.[*+]?\/|\{\}|\(?[\w:]*\)?=>(true|\{returntrue;?\}))$/

// `expected` is the second argument of `assert.throws` or `assert.rejects`.
export function acceptsAnyError(expected) {
  if (!expected || ts.isStringLiteralLike(expected)) return true // a string there is the message, not a pattern
  return MATCHES_ANY_ERROR.test(expected.getText().replace(/\s/g, ''))
}

// Whether a later link of the promise's chain is a `.catch()` that does nothing, or only prints.
export function isRejectionIgnored(promise) {
  const nextCall = promise.parent.parent
  const method = calledMethod(nextCall)
  if (!method || nextCall.expression.expression !== promise) return false
  if (method !== 'catch') return isRejectionIgnored(nextCall)
  const [handler] = nextCall.arguments
  if (!handler) return false
  if (isConsole(handler)) return true
  return ts.isFunctionLike(handler) && descendants(handler).filter(hasEffect).every(isConsole)
}

function hasEffect(node) {
  return ts.isThrowStatement(node) || isAssignment(node) || ts.isCallExpression(node)
}

function isConsole(node) {
  return nameParts(node)[0] === 'console'
}

// The `threw` of `catch { threw = true }` or `.catch((error) => (threw = error))`, in the function around the node.
export function flagsSetByAnyError(node) {
  const scope = ancestors(node).at(-1)
  const flags = []
  for (const candidate of descendants(scope)) {
    if (ts.isCatchClause(candidate)) {
      flags.push(...flagsSetIn(candidate.block, candidate.variableDeclaration))
    } else if (calledMethod(candidate) === 'catch') {
      const [handler] = candidate.arguments
      if (handler?.body) flags.push(...flagsSetIn(handler.body, handler.parameters[0]))
    }
  }
  return flags
}

function flagsSetIn(body, errorParameter) {
  const expressions = body.statements?.map((statement) => statement.expression) ?? [unwrapped(body)]
  const flagValues = ['true', errorParameter?.name.getText()]
  const flags = []
  for (const expression of expressions) {
    if (expression && isAssignment(expression) && flagValues.includes(expression.right.getText())) {
      flags.push(expression.left.getText())
    }
  }
  return flags
}
