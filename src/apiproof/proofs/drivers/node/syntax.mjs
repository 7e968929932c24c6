// A proof's syntax tree, and the questions about it that the other modules share.
import { createRequire } from 'node:module'
import { memoize } from './memoize.mjs'

export const ts = createRequire(import.meta.url)(process.env.APIPROOF_TYPESCRIPT)

// Stands for a call among the parts of a dotted name.
export const CALL = '()'

// The node itself comes first.
export const descendants = memoize((node) => [node].concat(...childrenOf(node).map(descendants)))

export function childrenOf(node) {
  const children = []
  ts.forEachChild(node, (child) => {
    children.push(child) // forEachChild would stop at a returned value
  })
  return children
}

// Each [parent, child] on the way up, as far as the enclosing function.
export function* ancestry(node) {
  for (; node.parent; node = node.parent) {
    yield [node.parent, node]
    if (ts.isFunctionLike(node.parent)) return
  }
}

export function ancestors(node) {
  return Array.from(ancestry(node), ([parent]) => parent)
}

export function encloses(outer, inner) {
  return inner.pos >= outer.pos && inner.end <= outer.end
}

export function lineOf(node) {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1
}

// The expression inside any parentheses, `await`, `as` and `!`.
export function unwrapped(node) {
  while (node && isWrapper(node)) node = node.expression
  return node
}

function isWrapper(node) {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAwaitExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  )
}

// The expression with any parentheses, `await`, `as` and `!` that are around it.
export function wrapped(node) {
  while (isWrapper(node.parent)) node = node.parent
  return node
}

export function isAccess(node) {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)
}

// The parts of `a.b().c` are a, b, CALL and c. Whatever has no name is an empty part.
export function nameParts(node) {
  node = unwrapped(node)
  if (ts.isIdentifier(node)) return [node.text]
  if (ts.isPropertyAccessExpression(node)) return [...nameParts(node.expression), node.name.text]
  if (ts.isElementAccessExpression(node)) return [...nameParts(node.expression), node.argumentExpression.text ?? '[]']
  if (isCallOrNew(node)) return [...nameParts(node.expression), CALL]
  return ['']
}

export function lastName(node) {
  return nameParts(node).at(-1)
}

// The `name` of `something.name(…)`, if the node is such a call.
export function calledMethod(node) {
  if (!node || !ts.isCallExpression(node)) return undefined
  return node.expression.name?.text
}

export function isCallOrNew(node) {
  return ts.isCallExpression(node) || ts.isNewExpression(node)
}

export function isAssignment(node) {
  if (!ts.isBinaryExpression(node)) return false
  const operator = node.operatorToken.kind
  return operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment
}

// TypeScript counts the `Base` of `extends Base` as a type, but it is a value too.
export function isOnlyAType(node) {
  return ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)
}

// Whether the node is an identifier that refers to a variable, and not a property, a declared name or a type.
export const isVariable = memoize((node) => {
  if (!ts.isIdentifier(node)) return false
  const { parent } = node
  if (parent.name === node && !ts.isShorthandPropertyAssignment(parent)) return false
  return parent.propertyName !== node && !ts.findAncestor(node, isOnlyAType)
})

export function variablesIn(node) {
  return descendants(node).filter(isVariable)
}

// The variables that a declaration's name or destructuring pattern binds.
export function boundNames(pattern) {
  if (ts.isIdentifier(pattern)) return [pattern.text]
  const names = []
  for (const element of pattern.elements) {
    if (element.name) names.push(...boundNames(element.name))
  }
  return names
}
