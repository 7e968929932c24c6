// Where a variable is declared, and where it is used.
import { memoize } from './memoize.mjs'
import { boundNames, isAssignment, ts, unwrapped, variablesIn } from './syntax.mjs'

// Undefined for a global, and for a name from an `import` statement.
export const declarationOf = memoize((variable) => {
  for (let scope = variable.parent; scope; scope = scope.parent) {
    const declaration = declarationsIn(scope).find((candidate) => boundNames(candidate.name).includes(variable.text))
    if (declaration) return declaration
  }
  return undefined
})

const declarationsIn = memoize((scope) => {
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
})

function declaresAName(node) {
  const isDeclaration = ts.isVariableDeclaration(node) || ts.isParameter(node) || isDefinition(node)
  return isDeclaration && node.name !== undefined
}

function isDefinition(node) {
  return ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)
}

export function usesOf(declaration) {
  return usesByDeclaration(declaration.getSourceFile()).get(declaration) ?? []
}

const usesByDeclaration = memoize((file) => {
  const uses = new Map()
  for (const variable of variablesIn(file)) {
    const declaration = declarationOf(variable)
    if (!uses.has(declaration)) uses.set(declaration, [])
    uses.get(declaration).push(variable)
  }
  return uses
})

export function isAssignedTo(variable) {
  return isAssignment(variable.parent) && variable.parent.left === variable
}

// Every expression that the variable may get its value from.
export const valuesOf = memoize((declaration) => {
  const values = []
  if (isDefinition(declaration)) {
    values.push(declaration)
  } else {
    const iterated = declaration.parent.parent?.expression // the `items` of `for (const item of items)`
    const initial = declaration.initializer ?? iterated
    if (initial) values.push(initial)
  }
  for (const use of usesOf(declaration)) {
    if (isAssignedTo(use)) values.push(use.parent.right)
  }
  return values
})

// The expression itself or, for a variable that is given one value and keeps it, that value.
export function resolved(expression) {
  const node = unwrapped(expression)
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined
  if (!declaration?.initializer || !ts.isVariableDeclaration(declaration)) return node
  const isKept = ts.isIdentifier(declaration.name) && !usesOf(declaration).some(isAssignedTo)
  return isKept && declaration.end <= node.pos ? resolved(declaration.initializer) : node
}
