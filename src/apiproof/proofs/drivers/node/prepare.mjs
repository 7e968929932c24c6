// Turns a proof into plain JavaScript that says, as it runs, which of its statements and checks have run.
import { findChecks } from './checks.mjs'
import { importsOf } from './imports.mjs'
import { Insertions } from './insertions.mjs'
import { Origin, Origins } from './origins.mjs'
import { descendants, nameParts, ts } from './syntax.mjs'

const TRACKER = 'globalThis.__apiproof' // see tracker.mjs
const TEST_FUNCTION_PARTS = ['default', 'test', 'it', 'only', 'skip', 'todo']

/**
 * A place in the proof that reports when it runs: a check, or else a step.
 * @typedef {object} Mark
 * @property {number} line
 * @property {boolean} isCheck
 * @property {boolean} [usesPackage] For a step.
 * @property {?string} [flaw] For a check, as are the rest.
 * @property {boolean} [expectsError]
 * @property {boolean} [mustReturn] It is a sound assertion, so it has failed if it begins and never returns.
 */

/** @returns {{ code: string, isModule: boolean, marks: Mark[] } | { problem: string }} */
export function prepare(path, text, packages) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, /* setParentNodes */ true)
  const [error] = file.parseDiagnostics
  if (error) {
    const message = ts.flattenDiagnosticMessageText(error.messageText, ' ')
    return { problem: `the proof has a syntax error at line ${lineAt(file, error.start)}: ${message}` }
  }
  const { marks, insertions } = instrument(file, text, packages)
  const isModule = isEsModule(path, file)
  let code = insertions.apply()
  if (path.endsWith('ts')) code = withoutTypes(code, isModule)
  return { code, isModule, marks }
}

function instrument(file, text, packages) {
  const imports = importsOf(file)
  const origins = new Origins(file, imports, packages)
  const marker = new Marker(file, text)
  for (const check of findChecks(file, imports, origins)) marker.markCheck(check)
  for (const node of descendants(file)) {
    const evaluated = evaluatedBy(node)
    if (evaluated && !containsTest(node, imports)) marker.markStep(node, origins.of(evaluated))
    if (isTest(node, imports)) marker.markTest(node)
  }
  return marker
}

class Marker {
  #file
  marks = []

  constructor(file, text) {
    this.#file = file
    this.insertions = new Insertions(text)
  }

  markCheck({ node, trigger, flaw, expectsError, mayBePromise, mayBeEmpty }) {
    const mustReturn = node === trigger && ts.isCallExpression(node) && !flaw
    const number = this.#mark(trigger, { isCheck: true, flaw, expectsError, mustReturn })
    if (mustReturn) this.insertions.wrap(node, `${TRACKER}.held(${number},`, ')', { inset: true })
    if (mayBePromise) this.insertions.wrap(mayBePromise, `${TRACKER}.saw(${number},`, ')')
    if (mayBeEmpty) this.insertions.wrap(mayBeEmpty, `${TRACKER}.sawAll(${number},`, ')')
  }

  markStep(node, origin) {
    this.#mark(node, { isCheck: false, usesPackage: origin === Origin.NAMED || origin === Origin.REAL })
  }

  markTest(call) {
    this.insertions.wrapOutermost(call.arguments.at(-1), `${TRACKER}.watch(`, ')')
  }

  #mark(node, fields) {
    const number = this.marks.length
    this.marks.push({ line: lineAt(this.#file, node.getStart()), ...fields })
    this.insertions.precede(node, `${TRACKER}.ran(${number})`)
    return number
  }
}

function lineAt(file, offset) {
  return file.getLineAndCharacterOfPosition(offset).line + 1
}

// What the node evaluates if it is a step of the proof: a statement's own expression, or the body of `() => value`.
function evaluatedBy(node) {
  if (node.parent?.body === node && ts.isArrowFunction(node.parent) && !ts.isBlock(node)) return node
  if (ts.isVariableStatement(node) || ts.isClassDeclaration(node)) return node.modifiers ? undefined : node
  if (ts.isStatement(node) && node.expression && canBePreceded(node)) return node.expression
  return undefined
}

// Code before `super(…)` or 'use strict', or between a label and its statement, would change their meaning.
function canBePreceded(statement) {
  if (ts.isExportAssignment(statement) || ts.isLabeledStatement(statement.parent)) return false
  const { expression } = statement
  return expression.expression?.kind !== ts.SyntaxKind.SuperKeyword && !ts.isStringLiteral(expression)
}

function isTest(node, imports) {
  if (!ts.isCallExpression(node) || node.arguments.length === 0) return false
  const [first, ...rest] = nameParts(node.expression)
  const imported = imports.get(first)
  if (imported?.from === 'node:test') {
    return [imported.name, ...rest].every((part) => TEST_FUNCTION_PARTS.includes(part))
  }
  const isSubtest = rest.length === 1 && rest[0] === 'test' // `t.test(…)`
  return isSubtest && ts.isFunctionLike(node.arguments.at(-1))
}

function containsTest(node, imports) {
  return descendants(node).some((descendant) => isTest(descendant, imports))
}

function isEsModule(path, file) {
  if (/\.m[jt]s$/.test(path)) return true
  if (/\.c[jt]s$/.test(path)) return false
  return ts.isExternalModule(file)
}

function withoutTypes(text, isModule) {
  const module = isModule ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS
  const compilerOptions = { module, target: ts.ScriptTarget.ES2022, esModuleInterop: true }
  return ts.transpileModule(text, { compilerOptions, fileName: 'proof.ts' }).outputText
}
