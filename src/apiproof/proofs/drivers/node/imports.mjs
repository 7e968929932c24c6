// What a proof imports, in any of the ways that JavaScript and TypeScript allow.
import { isBuiltin } from 'node:module'
import { descendants, nameParts, ts, unwrapped } from './syntax.mjs'

// A map from each local name to { from, name }. `name` is what the module calls it, or 'default' for all of it.
export function importsOf(file) {
  const imports = new Map()
  for (const node of descendants(file)) {
    const declaration = ts.findAncestor(node, ts.isImportDeclaration)
    if (declaration && node.name && node !== declaration) {
      const name = ts.isImportSpecifier(node) ? exportedName(node) : 'default'
      imports.set(node.name.text, { from: declaration.moduleSpecifier.text, name })
    } else if (ts.isImportEqualsDeclaration(node)) {
      imports.set(node.name.text, { from: node.moduleReference.expression?.text ?? '', name: 'default' })
    } else if (ts.isVariableDeclaration(node) && node.initializer) {
      addRequired(node, imports)
    }
  }
  return imports
}

// `const a = require('x').y` or `const { a, b: c } = await import('x')`.
function addRequired(declaration, imports) {
  let value = unwrapped(declaration.initializer)
  const member = ts.isPropertyAccessExpression(value) ? value.name.text : 'default'
  while (ts.isPropertyAccessExpression(value)) value = unwrapped(value.expression)
  const from = loadedSpecifier(value)
  if (from === undefined) return
  if (ts.isIdentifier(declaration.name)) {
    imports.set(declaration.name.text, { from, name: member })
    return
  }
  for (const element of declaration.name.elements) {
    if (element.name && ts.isIdentifier(element.name)) {
      imports.set(element.name.text, { from, name: exportedName(element) })
    }
  }
}

function exportedName(element) {
  return (element.propertyName ?? element.name).text
}

// The specifier of `require('x')` or `import('x')`, if the node is such a call.
export function loadedSpecifier(node) {
  if (!ts.isCallExpression(node)) return undefined
  const [specifier] = node.arguments
  if (!specifier || !ts.isStringLiteralLike(specifier)) return undefined
  const callee = node.expression
  if (callee.kind === ts.SyntaxKind.ImportKeyword || nameParts(callee).includes('require')) return specifier.text
  return undefined
}

// A program that the proof starts counts as the package.
export function startsPrograms(specifier) {
  return /^(node:)?child_process$/.test(specifier)
}

// The npm package that the specifier loads. Undefined for a file, or a module of Node's.
export function packageOf(specifier) {
  if (isBuiltin(specifier)) return undefined
  return /^(@[^/:]+\/)?\w[^/:]*(?=\/|$)/.exec(specifier)?.[0]
}

// The packages of `import 'x'`, which is there for what loading it does.
export function importedForEffect(file) {
  const bare = file.statements.filter((statement) => ts.isImportDeclaration(statement) && !statement.importClause)
  return bare.map((statement) => packageOf(statement.moduleSpecifier.text)).filter(Boolean)
}
