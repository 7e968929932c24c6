// Turns a proof into plain JavaScript that says, as it runs, which of its statements and checks have run.
import { findChecks } from './checks.mjs'
import { NAMED, Origins, REAL } from './origins.mjs'
import { descendants, importsOf, ts, words } from './syntax.mjs'

// { code, isModule, marks } or { problem }. A mark is { line, uses } or { line, flaw, expects, mustHold }.
export function prepare(name, text, packages) {
  const file = ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true)
  const [error] = file.parseDiagnostics
  if (error) {
    const line = file.getLineAndCharacterOfPosition(error.start).line + 1
    const message = ts.flattenDiagnosticMessageText(error.messageText, ' ')
    return { problem: `the proof has a syntax error at line ${line}: ${message}` }
  }
  const imports = importsOf(file)
  const origins = new Origins(file, imports, packages)
  const marks = []
  const edits = []
  const insert = (at, code, order) => edits.push({ at, code, order })
  const mark = (node, fields) => {
    marks.push({ line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1, ...fields })
    return `globalThis.__apiproof.ran(${marks.length - 1})`
  }
  const wrap = (node, open, close, size = node.end - node.pos) => {
    insert(node.getStart(), open, -size)
    insert(node.end, close, size - 2 * text.length)
  }
  // Braces keep a marked statement whole under a bare `if`; a declaration needs none and must not have them.
  const before = (node, code) => {
    const [open, close] = !ts.isStatement(node) ? [`(${code},`, ')'] : node.parent.statements ? [`;${code};`, ''] : [`{${code};`, '}']
    const start = ts.isExpressionStatement(node.parent) && node.parent.pos === node.pos ? node.parent : node
    if (start !== node) return before(start, code)
    wrap(node, open, close)
  }

  for (const { node, trigger, flaw, expects, lax, whole } of findChecks(file, imports, origins)) {
    const mustHold = node === trigger && ts.isCallExpression(node) && !flaw
    before(trigger, mark(trigger, { flaw, expects, mustHold }))
    if (mustHold) wrap(node, `globalThis.__apiproof.held(${marks.length - 1},`, ')', node.end - node.pos - 0.5)
    if (lax) wrap(lax, `globalThis.__apiproof.saw(${marks.length - 1},`, ')')
    if (whole) wrap(whole, `globalThis.__apiproof.sawAll(${marks.length - 1},`, ')')
  }
  for (const node of descendants(file)) {
    const subject = subjectOf(node)
    if (subject && !containsTest(node, imports)) {
      before(node, mark(node, { uses: [NAMED, REAL].includes(origins.of(subject)) }))
    }
    if (isTest(node, imports)) {
      const body = node.arguments.at(-1)
      insert(body.getStart(), 'globalThis.__apiproof.watch(', -2 * text.length)
      insert(body.end, ')', -text.length)
    }
  }
  edits.sort((one, other) => other.at - one.at || other.order - one.order)
  const marked = edits.reduce((code, edit) => code.slice(0, edit.at) + edit.code + code.slice(edit.at), text)
  const isModule = /\.m[jt]s$/.test(name) || (!/\.c[jt]s$/.test(name) && ts.isExternalModule(file))
  return { code: /ts$/.test(name) ? withoutTypes(marked, isModule) : marked, isModule, marks }
}

// What a step of the proof evaluates: a statement's own expression, or the body of `() => value`.
function subjectOf(node) {
  if (node.parent?.body === node && ts.isArrowFunction(node.parent) && !ts.isBlock(node)) return node
  if (ts.isVariableStatement(node) || ts.isClassDeclaration(node)) return node.modifiers ? undefined : node
  const isSuper = node.expression?.expression?.kind === ts.SyntaxKind.SuperKeyword
  const isPlain = ts.isStatement(node) && !ts.isExportAssignment(node) && !ts.isLabeledStatement(node.parent)
  return isPlain && !isSuper && !ts.isStringLiteral(node.expression ?? node) ? node.expression : undefined
}

function isTest(node, imports) {
  if (!ts.isCallExpression(node) || !node.arguments.length) return false
  const [first, ...rest] = words(node.expression)
  const imported = imports.get(first)
  if (imported?.from !== 'node:test') return rest.join() === 'test' && ts.isFunctionLike(node.arguments.at(-1))
  return [imported.name, ...rest].every((word) => ['default', 'test', 'it', 'only', 'skip', 'todo'].includes(word))
}

const containsTest = (node, imports) => descendants(node).some((it) => isTest(it, imports))

function withoutTypes(text, isModule) {
  const module = isModule ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS
  const compilerOptions = { module, target: ts.ScriptTarget.ES2022, esModuleInterop: true }
  return ts.transpileModule(text, { compilerOptions, fileName: 'proof.ts' }).outputText
}
