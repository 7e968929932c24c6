// Where the values in an expression come from: the package, a stand-in for it, or neither.
import { loadedSpecifier, startsPrograms } from './imports.mjs'
import { declarationOf, valuesOf } from './scopes.mjs'
import {
  childrenOf,
  descendants,
  isAssignment,
  isCallOrNew,
  isOnlyAType,
  isVariable,
  lastName,
  nameParts,
  ts,
  unwrapped,
} from './syntax.mjs'

// In an expression the highest wins, so a mock's answer is not redeemed by naming the package beside it.
export const Origin = Object.freeze({
  NEITHER: 0,
  NAMED: 1, // a module, class or function of the package
  FAKE: 2, // a stand-in, or what one gave
  REAL: 3, // what the package gave
})

const MOCK_MAKERS = ['fn', 'method', 'getter', 'property', 'module']

export class Origins {
  #imports
  #packages
  #replacers
  #inProgress = new Set() // a variable may be defined in terms of itself
  #known = new Map()

  constructor(file, imports, packages) {
    this.#imports = imports
    this.#packages = packages
    this.#replacers = descendants(file).filter((node) => isAssignment(node) || makesMock(node))
  }

  of(node) {
    if (this.#known.has(node)) return this.#known.get(node)
    if (this.#inProgress.has(node)) return Origin.NEITHER
    this.#inProgress.add(node)
    const origin = this.#evaluate(node)
    this.#inProgress.delete(node)
    this.#known.set(node, origin)
    return origin
  }

  highest(nodes) {
    let origin = Origin.NEITHER
    for (const node of nodes) origin = Math.max(origin, this.of(node))
    return origin
  }

  #evaluate(node) {
    if (isOnlyAType(node)) return Origin.NEITHER
    if (isVariable(node)) return this.#ofVariable(node)
    if (ts.isPropertyAccessExpression(node)) return this.#ofProperty(node)
    if (isCallOrNew(node)) return this.#ofCall(node)
    return this.highest(childrenOf(node))
  }

  #ofVariable(variable) {
    const declaration = declarationOf(variable)
    if (declaration) return this.highest(valuesOf(declaration))
    return this.#isPackage(this.#imports.get(variable.text)?.from) ? Origin.NAMED : Origin.NEITHER
  }

  #ofProperty(access) {
    const origin = this.of(access.expression)
    if (origin === Origin.FAKE && access.name.text === 'mock') {
      // A mock that only the package called is a witness, not a stand-in.
      return isCalledByProof(access.expression) ? Origin.FAKE : Origin.NEITHER
    }
    if (origin !== Origin.NEITHER && this.#replacers.some((node) => this.#replaces(node, access))) return Origin.FAKE
    return origin
  }

  #ofCall(call) {
    if (this.#isPackage(loadedSpecifier(call))) return Origin.NAMED
    if (makesMock(call)) return Origin.FAKE
    const callee = this.of(call.expression)
    if (callee === Origin.FAKE) return Origin.FAKE
    if (callee !== Origin.NEITHER) return Origin.REAL
    return this.highest(childrenOf(call))
  }

  #isPackage(specifier) {
    if (startsPrograms(specifier)) return true
    return this.#packages.some((name) => specifier === name || specifier?.startsWith(`${name}/`))
  }

  // Whether the node puts something of the proof's own at the property that `access` reads.
  #replaces(node, access) {
    const property = access.name.text
    if (makesMock(node)) {
      const [, name, implementation] = node.arguments // with no implementation it is only a spy
      return name?.text === property && implementation !== undefined && takesEffectBefore(node, access)
    }
    if (!isAssignment(node) || !ts.isPropertyAccessExpression(node.left)) return false
    if (node.left.name.text !== property || !takesEffectBefore(node, access)) return false
    return ts.isFunctionLike(node.right) || this.of(node.right) === Origin.FAKE
  }
}

function makesMock(node) {
  if (!ts.isCallExpression(node)) return false
  const callee = nameParts(node.expression)
  return callee.at(-2) === 'mock' && MOCK_MAKERS.includes(callee.at(-1))
}

// It comes earlier, and is at the top level, in a `before` hook, or in a function that holds the access too.
function takesEffectBefore(node, access) {
  if (node.end > access.pos) return false
  const owner = ts.findAncestor(node, ts.isFunctionLike)
  if (!owner) return true
  const isHook = ts.isCallExpression(owner.parent) && /^before/.test(lastName(owner.parent.expression))
  return isHook || access.end <= owner.end
}

// By the mock's own name or, for `mock.method(object, 'name')`, by the name of the method.
function isCalledByProof(mock) {
  const creation = ts.isIdentifier(mock) ? unwrapped(declarationOf(mock)?.initializer) : undefined
  const names = [lastName(mock), creation?.arguments?.[1]?.text]
  const owner = ts.findAncestor(mock, ts.isFunctionLike) ?? mock.getSourceFile()
  const calls = descendants(owner).filter(ts.isCallExpression)
  return calls.some((call) => !makesMock(call) && names.includes(lastName(call.expression)))
}
