// Where the values in an expression come from: the package, a stand-in for it, the proof's own literals, or neither.
import { around, boundNames, descendants, isAssignment, loaded, ts, unwrapped, variables, words } from './syntax.mjs'

// In an expression the highest wins, so a mock's answer is not redeemed by naming a class of the package beside it.
export const [NEITHER, NAMED, FAKE, REAL] = [0, 1, 2, 3]
const PURE = new Set('Array Boolean Infinity JSON Map Math NaN Number Object Set String parseInt undefined'.split(' '))

export class Origins {
  #imports
  #packages
  #nodes
  #visiting = new Set()
  #known = new Map()

  constructor(file, imports, packages) {
    this.#imports = imports
    this.#packages = packages
    this.#nodes = descendants(file)
  }

  // A program that the proof starts counts as the package.
  #isPackage(specifier) {
    if (/^(node:)?child_process$/.test(specifier)) return true
    return this.#packages.some((name) => specifier === name || specifier?.startsWith(`${name}/`))
  }

  of(node) {
    if (this.#known.has(node)) return this.#known.get(node)
    if (this.#visiting.has(node)) return NEITHER
    this.#visiting.add(node)
    const origin = this.#evaluate(node)
    this.#visiting.delete(node)
    this.#known.set(node, origin)
    return origin
  }

  #evaluate(node) {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return NEITHER
    if (ts.isIdentifier(node)) return variables(node).length ? this.#variable(node) : NEITHER
    if (ts.isPropertyAccessExpression(node)) {
      const origin = this.of(node.expression)
      if (node.name.text === 'mock' && origin === FAKE) return this.#isCalledByProof(node.expression) ? FAKE : NEITHER
      return origin && this.#isReplaced(node) ? FAKE : origin
    }
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
      if (this.#isPackage(loaded(node))) return NAMED
      if (this.#makesMock(node)) return FAKE
      const callee = this.of(node.expression)
      if (callee) return callee === FAKE ? FAKE : REAL
    }
    let origin = NEITHER
    ts.forEachChild(node, (child) => void (origin = Math.max(origin, this.of(child))))
    return origin
  }

  #variable(name) {
    const declaration = this.#declarationOf(name)
    if (!declaration) return this.#isPackage(this.#imports.get(name.text)?.from) ? NAMED : NEITHER
    const isDefinition = ts.isFunctionDeclaration(declaration) || ts.isClassDeclaration(declaration)
    const source = isDefinition ? declaration : (declaration.initializer ?? declaration.parent.parent?.expression)
    const values = [source, ...this.#writesTo(declaration).map((write) => write.right)].filter(Boolean)
    return Math.max(NEITHER, ...values.map((value) => this.of(value)))
  }

  #makesMock(call) {
    const callee = words(call.expression)
    return callee.at(-2) === 'mock' && ['fn', 'method', 'getter', 'property', 'module'].includes(callee.at(-1))
  }

  // Whether the proof has put something of its own at this property, in this test or for all of them.
  #isReplaced(access) {
    const name = access.name.text
    const applies = (node) => {
      const owner = ts.findAncestor(node, ts.isFunctionLike)
      const isHook = owner && ts.isCallExpression(owner.parent) && /^before/.test(words(owner.parent.expression).at(-1))
      return node.end <= access.pos && (!owner || isHook || access.end <= owner.end)
    }
    return this.#nodes.some((node) => {
      if (ts.isCallExpression(node) && this.#makesMock(node)) {
        return node.arguments[1]?.text === name && node.arguments.length > 2 && applies(node)
      }
      if (!isAssignment(node) || !ts.isPropertyAccessExpression(node.left) || node.left.name.text !== name) return false
      return applies(node) && (ts.isFunctionLike(node.right) || this.of(node.right) === FAKE)
    })
  }

  // A mock that only the package called is a witness, not a stand-in.
  #isCalledByProof(mock) {
    const made = ts.isIdentifier(mock) ? unwrapped(this.#declarationOf(mock)?.initializer) : undefined
    const names = [words(mock).at(-1), made?.arguments?.[1]?.text]
    const owner = ts.findAncestor(mock, ts.isFunctionLike) ?? mock.getSourceFile()
    const calls = descendants(owner).filter((it) => ts.isCallExpression(it) && !this.#makesMock(it))
    return calls.some((it) => names.includes(words(it.expression).at(-1)))
  }

  // Whether the value can only be what the proof itself wrote down.
  isLiteral(node, seen = new Set()) {
    if (descendants(node).some((it) => loaded(it) !== undefined || it.kind === ts.SyntaxKind.ThisKeyword)) return false
    return variables(node).every((name) => {
      const declaration = this.#declarationOf(name)
      if (!declaration) return PURE.has(name.text)
      if (seen.has(declaration) || (declaration.pos >= node.pos && declaration.end <= node.end)) return true
      if (!ts.isVariableDeclaration(declaration) || !declaration.initializer) return false
      seen.add(declaration)
      return this.isLiteral(declaration.initializer, seen) && !this.#mayChange(declaration)
    })
  }

  #mayChange(declaration) {
    const isPrimitive = !descendants(declaration.initializer).some(
      (it) => ts.isObjectLiteralExpression(it) || ts.isArrayLiteralExpression(it) || ts.isNewExpression(it),
    )
    return this.#usesOf(declaration).some((name) => {
      const { parent } = name
      if ((isAssignment(parent) && parent.left === name) || parent.operand === name) return true
      const inAssertion = ([it]) => ts.isCallExpression(it) && words(it.expression).includes('assert')
      const handedOn = ([it]) => ts.isCallExpression(it) && this.of(it.expression) !== NEITHER
      return !isPrimitive && (![...around(name)].some(inAssertion) || [...around(name)].some(handedOn))
    })
  }

  #writesTo(declaration) {
    const parents = this.#usesOf(declaration).map((name) => [name.parent, name])
    return parents.filter(([parent, name]) => isAssignment(parent) && parent.left === name).map(([parent]) => parent)
  }

  #usesOf(declaration) {
    const names = boundNames(declaration.name)
    const named = this.#nodes.filter((it) => ts.isIdentifier(it) && names.includes(it.text) && variables(it).length)
    return named.filter((name) => this.#declarationOf(name) === declaration)
  }

  #declarationOf(name) {
    for (let scope = name.parent; scope; scope = scope.parent) {
      const members = [...(scope.statements ?? []), ...(scope.parameters ?? []), scope.initializer]
      const declarations = [...members, scope.variableDeclaration].flatMap(
        (it) => (it?.declarationList ?? it)?.declarations ?? (it ? [it] : []),
      )
      const kinds = [ts.isVariableDeclaration, ts.isParameter, ts.isFunctionDeclaration, ts.isClassDeclaration]
      const found = declarations.find(
        (it) => kinds.some((is) => is(it)) && it.name && boundNames(it.name).includes(name.text),
      )
      if (found) return found
    }
    return undefined
  }
}
