// Expressions that can hold only what the proof itself wrote down, so that the package has no part in them.
import { loadedSpecifier } from './imports.mjs'
import { Origin } from './origins.mjs'
import { declarationOf, resolved, usesOf } from './scopes.mjs'
import {
  ancestors,
  descendants,
  encloses,
  isAccess,
  isAssignment,
  lastName,
  nameParts,
  ts,
  variablesIn,
} from './syntax.mjs'

// The globals whose results depend on their arguments alone.
const PURE = new Set('Array Boolean Infinity JSON Map Math NaN Number Object Set String parseInt undefined'.split(' '))

// `visited` holds the declarations that are already being followed.
export function isLiteral(node, origins, visited = new Set()) {
  if (descendants(node).some(reachesOutside)) return false
  for (const variable of variablesIn(node)) {
    const declaration = declarationOf(variable)
    if (!declaration) {
      if (!PURE.has(variable.text)) return false
    } else if (!visited.has(declaration) && !encloses(node, declaration)) {
      if (!holdsLiteral(declaration, origins, visited)) return false
    }
  }
  return true
}

// A package may have changed a prototype, and with it `{}.name`.
function reachesOutside(node) {
  if (isAccess(node) && (lastName(node) === 'prototype' || resolved(node.expression).getText() === '{}')) return true
  return loadedSpecifier(node) !== undefined || node.kind === ts.SyntaxKind.ThisKeyword
}

function holdsLiteral(declaration, origins, visited) {
  if (!ts.isVariableDeclaration(declaration) || !declaration.initializer) return false
  visited.add(declaration)
  return isLiteral(declaration.initializer, origins, visited) && !mayChange(declaration, origins)
}

function mayChange(declaration, origins) {
  const isMutable = descendants(declaration.initializer).some(makesObject)
  for (const use of usesOf(declaration)) {
    const isOperand = use.parent.operand === use // as in `count++`
    const isTarget = ancestors(use).some((parent) => isAssignment(parent) && encloses(parent.left, use))
    if (isTarget || isOperand) return true
    if (isMutable && !isOnlyAssertedOn(use, origins)) return true
  }
  return false
}

function makesObject(node) {
  return ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isNewExpression(node)
}

// The use is inside an assertion, and is not handed to the package or to a mock on the way.
function isOnlyAssertedOn(use, origins) {
  const calls = ancestors(use).filter(ts.isCallExpression)
  if (!calls.some((call) => nameParts(call.expression).includes('assert'))) return false
  return calls.every((call) => origins.of(call.expression) === Origin.NEITHER)
}
