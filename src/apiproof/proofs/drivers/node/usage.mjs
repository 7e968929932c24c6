// The packages and the names that a test really used.
import { createRequire } from 'node:module'
import { importedForEffect, packageOf, startsPrograms } from './imports.mjs'
import { descendants, isAccess, isCallOrNew, isOnlyAType, lastName, ts, wrapped } from './syntax.mjs'

const PUBLIC_NAME = /^[A-Za-z$][\w$]*$/
const OF_EVERY_VALUE = ['apply', 'bind', 'call', 'constructor', 'hasOwnProperty', 'prototype', 'stack', 'then']
const MODULES_WITH_CLASSES = ['node:child_process', 'node:events', 'node:fs', 'node:http', 'node:net', 'node:stream']
const HOMES_OF_CLASSES = [globalThis, ...MODULES_WITH_CLASSES.map(createRequire(import.meta.url))]
const SHORTEST_CLASS_NAME = 3 // a shorter one was made up by a minifier

export class Usage {
  #file
  #sources
  #ownClasses
  #reads = new Map() // from an expression to the members that are read from it, and the classes that it has had

  constructor(file, sources) {
    this.#file = file
    this.#sources = sources
    this.#ownClasses = descendants(file).filter(ts.isClassLike).map((definition) => definition.name?.text)
    for (const node of descendants(file)) {
      const members = membersReadFrom(node)
      if (members.length === 0 || sources.importedPath(node)) continue
      const specifier = sources.specifiersBehind(node).find(packageOf)
      if (specifier) this.#reads.set(node, { node, specifier, members, classes: new Set() })
    }
  }

  // The expressions whose class only a run can show.
  get receivers() {
    return [...this.#reads.values()]
  }

  noteValue(receiver, value) {
    if (typeof value !== 'object' || value === null) return
    const prototype = Object.getPrototypeOf(value)
    const name = prototype && Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value?.name
    const { classes } = this.#reads.get(receiver)
    if (!classes.has(name) && this.#isClassOfPackage(name, prototype)) classes.add(name)
  }

  // `expressions` are those that the test evaluated, and `covered` the packages that the proof is about.
  of(expressions, covered) {
    const nodes = this.#sources.of(expressions)
    const packages = new Set()
    const names = new Set()
    for (const node of nodes) {
      const path = this.#sources.importedPath(node)
      if (path && startsPrograms(path[0])) {
        for (const name of namedInText(covered, nodes)) packages.add(name)
      } else if (path && packageOf(path[0])) {
        packages.add(packageOf(path[0]))
        names.add(importedName(node, path))
      }
      for (const name of this.#memberNames(node)) names.add(name)
    }
    names.delete(undefined)
    if (packages.size === 0) return { packages: importedForEffect(this.#file), names: [] }
    const isTooling = (name) => name.startsWith('chai.') && !covered.includes('chai')
    return { packages: [...packages].sort(), names: [...names].filter((name) => !isTooling(name)).sort() }
  }

  #memberNames(node) {
    if (!this.#reads.has(node)) return []
    const { specifier, members, classes } = this.#reads.get(node)
    return [...classes].flatMap((name) => members.map((member) => `${specifier}.${name}.${member}`))
  }

  #isClassOfPackage(name, prototype) {
    if (typeof name !== 'string' || name.length < SHORTEST_CLASS_NAME || this.#ownClasses.includes(name)) return false
    return !HOMES_OF_CLASSES.some((home) => home[name]?.prototype === prototype)
  }
}

// The covered packages that a program's command line names, or else all of them.
function namedInText(covered, nodes) {
  const texts = nodes.filter(ts.isLiteralExpression).map((literal) => literal.text)
  const named = covered.filter((name) => texts.some((text) => text.includes(name)))
  return named.length > 0 ? named : covered
}

// Undefined for the start of a longer name, and for a module that is not itself called.
function importedName(node, path) {
  const whole = wrapped(node)
  const { parent } = whole
  if (isAccess(parent) && parent.expression === whole) return undefined
  const [specifier, ...members] = [...path, ...keyAskedOf(whole)]
  const end = members.findIndex((member) => !isPublic(member))
  if (end !== -1) members.length = end
  const isCalled = isCallOrNew(parent) && parent.expression === whole
  if (members.length === 0 && !isCalled) return undefined
  return [specifier, ...members].join('.')
}

function isPublic(member) {
  return PUBLIC_NAME.test(member) && !OF_EVERY_VALUE.includes(member)
}

// The `key` of `'key' in node` or `Object.hasOwn(node, 'key')`, as a list of one or none.
function keyAskedOf(node) {
  const { parent } = node
  let key
  if (parent.operatorToken?.kind === ts.SyntaxKind.InKeyword && parent.right === node) key = parent.left
  if (ts.isCallExpression(parent) && lastName(parent.expression) === 'hasOwn') key = parent.arguments[1]
  return key && key !== node && ts.isStringLiteralLike(key) ? [key.text] : []
}

function membersReadFrom(node) {
  const { parent } = node
  if (!parent || !canBeWrapped(node)) return []
  let members = keyAskedOf(node)
  if (isAccess(parent) && parent.expression === node) {
    members = [lastName(parent)]
  } else if (parent.initializer === node && parent.name && ts.isObjectBindingPattern(parent.name)) {
    const named = parent.name.elements.filter((element) => !element.dotDotDotToken)
    members = named.map((element) => (element.propertyName ?? element.name).text ?? '')
  }
  return members.filter(isPublic)
}

// A call around it would change the meaning of `super.a`, `a?.b.c` and `new a.B()`.
function canBeWrapped(node) {
  if (node.kind === ts.SyntaxKind.SuperKeyword || ts.findAncestor(node, isOnlyAType)) return false
  if (ts.isOptionalChain(node) && !node.parent.questionDotToken) return false
  let chain = node
  while (isAccess(chain.parent) && chain.parent.expression === chain) chain = chain.parent
  return !(ts.isNewExpression(chain.parent) && chain.parent.expression === chain)
}
