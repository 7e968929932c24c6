// Flaws in what a check tests that running its operators again would not show.
import { Flaw } from './report.mjs'
import { resolved } from './scopes.mjs'
import { calledMethod, ts, unwrapped, variablesIn } from './syntax.mjs'

const SEARCHES_TEXT = ['includes', 'startsWith', 'endsWith']
const TAKES_A_TEST = ['every', 'some', 'filter', 'find']

export function flawOfForm(assertion, operands) {
  const [actual, expected] = operands.map(resolved)
  if (assertion !== 'ok') return expected && hasFallback(actual, expected.getText()) ? Flaw.EITHER_WAY : null
  if (actual.operatorToken?.kind === ts.SyntaxKind.BarBarToken || hasFallback(actual, 'true')) return Flaw.EITHER_WAY

  const method = calledMethod(actual)
  const argument = actual.arguments?.[0]
  if (method === 'includes' && actual.expression.expression.elements?.length > 1) return Flaw.EITHER_WAY
  if (SEARCHES_TEXT.includes(method) && argument?.text === '') return Flaw.CONSTANT
  if (TAKES_A_TEST.includes(method) && /^async\b/.test(argument?.getText())) return Flaw.UNAWAITED
  return null
}

// The expression gives the expected value itself if the package gives nothing: `result ?? 5`, `found ? result : 5`.
function hasFallback(node, expectedText) {
  let fallbacks = []
  const isChoice = ts.isConditionalExpression(node) && variablesIn(node).length > variablesIn(node.condition).length
  if (isChoice) fallbacks = [node.whenTrue, node.whenFalse]
  if (['??', '||'].includes(node.operatorToken?.getText())) fallbacks = [node.right]
  if (['null', 'undefined'].includes(expectedText)) return false
  return fallbacks.some((fallback) => fallback.getText() === expectedText)
}

// `error instanceof Error`.
export function asksOnlyForError(condition) {
  const node = unwrapped(condition)
  return node.operatorToken?.kind === ts.SyntaxKind.InstanceOfKeyword && node.right.getText() === 'Error'
}

// The `items` of `items.every(…)`.
export function itemsTestedBy(condition) {
  const node = unwrapped(condition)
  if (calledMethod(node) !== 'every' || ts.isOptionalChain(node)) return undefined
  return node.expression.expression
}
