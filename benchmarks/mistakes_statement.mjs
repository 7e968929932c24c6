// Prints the first and last line of the smallest statement on a line. Of a loop or an `if`, only the head counts.
// Arguments: the folder of TypeScript 5, a file, a line.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const [folder, file, wanted] = process.argv.slice(2)
const ts = createRequire(import.meta.url)(folder)
const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true)
const line = Number(wanted)
let lines = [line, line]

function lineAt(position) {
  return source.getLineAndCharacterOfPosition(position).line + 1
}

function visit(node) {
  if (ts.isStatement(node) && !ts.isBlock(node)) {
    const body = node.statement ?? node.thenStatement ?? node.tryBlock ?? node.caseBlock ?? node.body ?? node.members
    const first = lineAt(node.getStart())
    const last = lineAt(body ? body.pos : node.end)
    if (first <= line && line <= last) lines = [first, last]
  }
  ts.forEachChild(node, visit)
}

visit(source)
console.log(JSON.stringify(lines))
