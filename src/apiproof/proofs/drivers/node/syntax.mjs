// A proof's syntax tree, and the questions about it that the other modules share.
import { createRequire } from 'node:module'

export const ts = createRequire(import.meta.url)(process.env.APIPROOF_TYPESCRIPT)

export function descendants(node, found = []) {
  found.push(node)
  ts.forEachChild(node, (child) => void descendants(child, found))
  return found
}

// Each [parent, child] on the way up, as far as the enclosing function.
export function* around(node) {
  for (; node.parent; node = node.parent) {
    yield [node.parent, node]
    if (ts.isFunctionLike(node.parent)) return
  }
}

export function unwrapped(node) {
  const wraps = [ts.isParenthesizedExpression, ts.isAwaitExpression, ts.isAsExpression, ts.isNonNullExpression]
  while (node && wraps.some((is) => is(node))) node = node.expression
  return node
}

// The words of `a.b.c`, with '()' for a call on the way.
export function words(node) {
  node = unwrapped(node)
  if (ts.isIdentifier(node)) return [node.text]
  if (ts.isPropertyAccessExpression(node)) return [...words(node.expression), node.name.text]
  if (ts.isElementAccessExpression(node)) return [...words(node.expression), node.argumentExpression.text ?? '[]']
  return ts.isCallExpression(node) || ts.isNewExpression(node) ? [...words(node.expression), '()'] : ['']
}

// The identifiers under a node that read a variable.
export function variables(node) {
  const isLabel = (name) =>
    (name.parent.name === name && !ts.isShorthandPropertyAssignment(name.parent)) || name.parent.propertyName === name
  const isType = (name) => ts.findAncestor(name, (it) => ts.isTypeNode(it) && !ts.isExpressionWithTypeArguments(it))
  return descendants(node).filter((it) => ts.isIdentifier(it) && !isLabel(it) && !isType(it))
}

export function boundNames(name) {
  if (ts.isIdentifier(name)) return [name.text]
  return name.elements.flatMap((element) => (element.name ? boundNames(element.name) : []))
}

export const isAssignment = (node) =>
  ts.isBinaryExpression(node) &&
  node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
  node.operatorToken.kind <= ts.SyntaxKind.LastAssignment

// The specifier of `require('x')` or `import('x')`.
export function loaded(node) {
  if (!ts.isCallExpression(node) || !node.arguments[0] || !ts.isStringLiteralLike(node.arguments[0])) return undefined
  const isLoader = node.expression.kind === ts.SyntaxKind.ImportKeyword || words(node.expression).includes('require')
  return isLoader ? node.arguments[0].text : undefined
}

// For each imported local name: { from, name }, the name being what the module calls it.
export function importsOf(file) {
  const found = new Map()
  for (const node of descendants(file)) {
    const declaration = ts.findAncestor(node, ts.isImportDeclaration)
    if (declaration && node.name && node !== declaration) {
      const name = ts.isImportSpecifier(node) ? (node.propertyName ?? node.name).text : 'default'
      found.set(node.name.text, { from: declaration.moduleSpecifier.text, name })
    } else if (ts.isImportEqualsDeclaration(node)) {
      found.set(node.name.text, { from: node.moduleReference.expression?.text ?? '', name: 'default' })
    } else if (ts.isVariableDeclaration(node) && node.initializer) {
      let value = unwrapped(node.initializer)
      while (ts.isPropertyAccessExpression(value)) value = unwrapped(value.expression)
      const from = loaded(value)
      const parts = from === undefined ? [] : (node.name.elements ?? [node])
      for (const part of parts.filter((it) => it.name && ts.isIdentifier(it.name))) {
        found.set(part.name.text, { from, name: part === node ? 'default' : (part.propertyName ?? part.name).text })
      }
    }
  }
  return found
}
