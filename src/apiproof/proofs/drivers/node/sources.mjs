// Follows a value back through the proof, to all the code that may have had a part in it.
import { containsTest } from './assertions.mjs'
import { loadedSpecifier, packageOf, startsPrograms } from './imports.mjs'
import { memoize } from './memoize.mjs'
import { declarationOf, usesOf, valuesOf } from './scopes.mjs'
import {
  descendants,
  isAccess,
  isAssignment,
  isCallOrNew,
  isVariable,
  lastName,
  nameParts,
  ts,
  unwrapped,
} from './syntax.mjs'

const SETS_UP = /^(before|beforeEach|describe|suite)$/

export class Sources {
  #file
  #imports
  #feeders = new Map()

  constructor(file, imports) {
    this.#file = file
    this.#imports = imports
  }

  // Every node of the expressions, of what their variables were given, and so on. The nearest come first.
  of(expressions) {
    const nodes = new Set(expressions.flatMap(descendants))
    const followed = new Set()
    // A set's iterator also visits what is added on the way.
    for (const node of nodes) {
      const feeders = isVariable(node) ? this.#feedersOf(node) : undefined
      if (!feeders || followed.has(feeders)) continue
      followed.add(feeders)
      for (const feeder of feeders) nodes.add(feeder)
    }
    return [...nodes]
  }

  // The modules, other than Node's own, that had a part in the expression.
  specifiersBehind(expression) {
    return this.of([expression]).map(this.#specifierOf).filter(Boolean)
  }

  #specifierOf = memoize((node) => {
    const specifier = this.importedPath(node)?.[0]
    return specifier && (packageOf(specifier) || startsPrograms(specifier)) ? specifier : undefined
  })

  // ['zod', 'z', 'string'] for `z.string`, if the expression is a module or is read straight from one.
  importedPath(expression, depth = 0) {
    const node = unwrapped(expression)
    const specifier = loadedSpecifier(node)
    if (specifier !== undefined) return [specifier]
    if (isAccess(node)) return extended(this.importedPath(node.expression, depth), lastName(node))
    if (!isVariable(node) || depth > 8) return undefined

    const declaration = declarationOf(node)
    if (!declaration) {
      const imported = this.#imports.get(node.text)
      return imported && extended([imported.from], imported.name)
    }
    const values = valuesOf(declaration)
    if (values.length !== 1 || !ts.isVariableStatement(declaration.parent.parent ?? declaration)) return undefined
    const path = this.importedPath(values[0], depth + 1)
    if (ts.isIdentifier(declaration.name)) return path
    const element = declaration.name.elements.find((candidate) => candidate.name?.text === node.text)
    return element && extended(path, (element.propertyName ?? element.name).text)
  }

  #feedersOf(variable) {
    const declaration = declarationOf(variable)
    const key = declaration ?? variable.text
    if (!this.#feeders.has(key)) {
      const feeders = declaration ? this.#givenTo(declaration) : this.#pluginsOf(variable.text)
      this.#feeders.set(key, feeders.flatMap(descendants))
    }
    return this.#feeders.get(key)
  }

  #givenTo(declaration) {
    const statements = usesOf(declaration).map((use) => ts.findAncestor(use, ts.isExpressionStatement))
    const setUp = statements.filter((statement) => statement && this.#isSetUp(statement))
    return [...valuesOf(declaration), ...suppliersOf(declaration), ...setUp]
  }

  // The statements such as `dayjs.extend(utc)`.
  #pluginsOf(name) {
    if (!this.#imports.has(name)) return []
    const statements = this.#file.statements.filter(ts.isExpressionStatement)
    return statements.filter((statement) => nameParts(statement.expression)[0] === name && this.#isSetUp(statement))
  }

  // It runs before the tests, and may change what they share.
  #isSetUp(statement) {
    if (isAssignment(statement.expression) && ts.isIdentifier(statement.expression.left)) return false
    const owner = ts.findAncestor(statement, ts.isFunctionLike)
    const isShared = !owner || (ts.isCallExpression(owner.parent) && SETS_UP.test(lastName(owner.parent.expression)))
    return isShared && !containsTest(statement, this.#imports)
  }
}

function extended(path, name) {
  if (!path || name === 'default') return path
  return [...path, name]
}

// A caught error comes from the `try` block, and a callback's parameter from the rest of the call that takes it.
function suppliersOf(declaration) {
  const owner = declaration.parent
  if (ts.isCatchClause(owner)) return [owner.parent.tryBlock]
  if (!ts.isParameter(declaration) || !isCallOrNew(owner.parent)) return []
  const call = owner.parent
  return [call.expression, ...(call.arguments ?? [])].filter((part) => part !== owner)
}
