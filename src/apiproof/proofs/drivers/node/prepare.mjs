// Turns a proof into plain JavaScript that tells the tracker, as it runs, what its statements and checks do.
import { containsTest, isTest } from './assertions.mjs'
import { Branches } from './branches.mjs'
import { CheckFinder } from './checks.mjs'
import { importsOf } from './imports.mjs'
import { Marker } from './marker.mjs'
import { Origin, Origins } from './origins.mjs'
import { Sources } from './sources.mjs'
import { descendants, ts } from './syntax.mjs'
import { Usage } from './usage.mjs'

/** @returns {{ code: string, isModule: boolean, marks: object[], usage: Usage } | { problem: string }} */
export function prepare(path, text, packages) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, /* setParentNodes */ true)
  const [error] = file.parseDiagnostics
  if (error) {
    const message = ts.flattenDiagnosticMessageText(error.messageText, ' ')
    const line = file.getLineAndCharacterOfPosition(error.start).line + 1
    return { problem: `the proof has a syntax error at line ${line}: ${message}` }
  }
  const { marker, usage } = instrument(file, packages)
  const isModule = isEsModule(path, file)
  let code = marker.insertions.apply()
  if (path.endsWith('ts')) code = withoutTypes(code, isModule)
  return { code, isModule, marks: marker.marks, usage }
}

function instrument(file, packages) {
  const imports = importsOf(file)
  const origins = new Origins(file, imports, packages)
  const sources = new Sources(file, imports)
  const branches = new Branches(file, imports, sources)
  const finder = new CheckFinder(imports, origins, sources, branches)
  const usage = new Usage(file, sources)
  const marker = new Marker(file.text)
  for (const node of descendants(file)) {
    const evaluated = evaluatedBy(node)
    if (evaluated && !containsTest(node, imports)) {
      marker.markStep(node, evaluated, [Origin.NAMED, Origin.REAL].includes(origins.of(evaluated)))
    }
    if (isTest(node, imports)) marker.markTest(node)
    for (const check of finder.checksAt(node)) marker.markCheck(check)
  }
  for (const handler of branches.handlers) marker.markHandler(handler)
  for (const receiver of usage.receivers) marker.markReceiver(receiver)
  return { marker, usage }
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
