// Where a variable is declared, and where it is used.
import { boundNames, descendants, isAssignment, isVariable, ts } from './syntax.mjs'

// Undefined for a global, and for a name from an `import` statement.
export function declarationOf(variable) {
  for (let scope = variable.parent; scope; scope = scope.parent) {
    const declaration = declarationsIn(scope).find((candidate) => boundNames(candidate.name).includes(variable.text))
    if (declaration) return declaration
  }
  return undefined
}

function declarationsIn(scope) {
  const members = [
    ...(scope.statements ?? []),
    ...(scope.parameters ?? []),
    scope.initializer, // of a `for`
    scope.variableDeclaration, // of a `catch`
  ]
  const declarations = []
  for (const member of members) {
    if (!member) continue
    const list = member.declarationList ?? member
    declarations.push(...(list.declarations ?? [member]))
  }
  return declarations.filter(declaresAName)
}

function declaresAName(node) {
  const isDeclaration = ts.isVariableDeclaration(node) || ts.isParameter(node) || isDefinition(node)
  return isDeclaration && node.name !== undefined
}

export function isDefinition(node) {
  return ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)
}

export function usesOf(declaration) {
  const names = boundNames(declaration.name)
  const namesakes = descendants(declaration.getSourceFile()).filter(
    (node) => ts.isIdentifier(node) && names.includes(node.text),
  )
  return namesakes.filter((name) => isVariable(name) && declarationOf(name) === declaration)
}

export function isAssignedTo(variable) {
  return isAssignment(variable.parent) && variable.parent.left === variable
}
