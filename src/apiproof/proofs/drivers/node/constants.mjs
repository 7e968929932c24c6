// Conditions that come out the same whatever the package does.
import { calledMethod, descendants, isCallOrNew, ts, unwrapped, variablesIn } from './syntax.mjs'

const { SyntaxKind } = ts

export function isConstant(condition, imports) {
  const test = unwrapped(condition)
  if (!test || isTruthyByType(test)) return true
  const isWholeModule = ts.isIdentifier(test) && imports.get(test.text)?.name === 'default'
  if (isWholeModule) return true
  if (ts.isBinaryExpression(test) && isTautology(test)) return true
  return variablesIn(test).length === 0 && !descendants(test).some(ts.isCallExpression)
}

function isTruthyByType(test) {
  if (ts.isFunctionLike(test) || ts.isObjectLiteralExpression(test) || ts.isArrayLiteralExpression(test)) return true
  const isTemplateWithText = Boolean(test.head?.text)
  if (ts.isTypeOfExpression(test) || isTemplateWithText) return true
  // These give an array, so `every` or `length` was forgotten.
  return ['map', 'filter'].includes(calledMethod(test)) && ts.isFunctionLike(test.arguments[0])
}

function isTautology(test) {
  const { left, right } = test
  switch (test.operatorToken.kind) {
    case SyntaxKind.BarBarToken:
      return isTruthyLiteral(left) || isTruthyLiteral(right) || right.getText() === `!${left.getText()}`
    case SyntaxKind.EqualsToken: // `=` in place of `===`
      return isTruthyLiteral(right)
    case SyntaxKind.EqualsEqualsToken:
    case SyntaxKind.EqualsEqualsEqualsToken:
      return isSameValue(left, right)
    case SyntaxKind.GreaterThanEqualsToken:
      return /\.length\s*>=\s*0$/.test(test.getText())
    default:
      return false
  }
}

function isTruthyLiteral(node) {
  return /^(true|[1-9]\d*|'[^']+'|"[^"]+")$/.test(node.getText())
}

// Two calls that look the same may still give different values.
export function isSameValue(one, other) {
  return !descendants(one).some(isCallOrNew) && one.getText() === other.getText()
}
