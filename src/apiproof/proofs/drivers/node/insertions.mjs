// Inserts code around the nodes of a proof, so that everything still nests and every line keeps its number.
import { ts } from './syntax.mjs'

// Insertions at one offset appear in the order of their ranks. What closes comes before what opens; of two that close
// the smaller node is first, and of two that open the larger.
export class Insertions {
  #text
  #insertions = []

  constructor(text) {
    this.#text = text
  }

  // `inset` puts this wrapping inside the others of the same node.
  wrap(node, open, close, { inset = false } = {}) {
    let size = node.end - node.pos
    if (inset) size -= 0.5
    this.#insert(node.getStart(), open, -size)
    this.#insert(node.end, close, size - 2 * this.#text.length)
  }

  // Outside every other wrapping that starts or ends where the node does.
  wrapOutermost(node, open, close) {
    this.#insert(node.getStart(), open, -2 * this.#text.length)
    this.#insert(node.end, close, -this.#text.length)
  }

  // Has the code evaluated just before the statement or expression.
  precede(node, code) {
    if (ts.isExpressionStatement(node.parent) && node.parent.pos === node.pos) {
      this.precede(node.parent, code) // with no semicolon, a line that starts with `(` would continue the one above
    } else if (!ts.isStatement(node)) {
      this.wrap(node, `(${code},`, ')')
    } else if (node.parent.statements) {
      this.wrap(node, `;${code};`, '') // braces would hide a declaration from the rest of the block
    } else {
      this.wrap(node, `{${code};`, '}') // the body of a bare `if` must stay one statement
    }
  }

  // From the end backwards, so that the offsets stay true.
  apply() {
    const lastFirst = [...this.#insertions].sort((one, other) => other.offset - one.offset || other.rank - one.rank)
    let text = this.#text
    for (const { offset, code } of lastFirst) text = text.slice(0, offset) + code + text.slice(offset)
    return text
  }

  #insert(offset, code, rank) {
    this.#insertions.push({ offset, code, rank })
  }
}
