// Inserts code around the nodes of a proof, so that everything still nests.
import { ts } from './syntax.mjs'

// Insertions at one offset appear in the order of their ranks. What closes comes before what opens; of two that close
// the smaller node is first, and of two that open the larger.
export class Insertions {
  #text
  #insertions = []

  constructor(text) {
    this.#text = text
  }

  // Of the wrappings of one node, those with a larger `inset`, up to 9, go inside.
  wrap(node, open, close, { inset = 0 } = {}) {
    const size = node.end - node.getStart() - inset / 10
    this.#insert(node.getStart(), open, -size)
    this.#insert(node.end, close, size - 2 * this.#text.length)
  }

  // Outside every other wrapping that starts or ends where the node does.
  wrapOutermost(node, open, close) {
    this.#insert(node.getStart(), open, -2 * this.#text.length)
    this.#insert(node.end, close, -this.#text.length)
  }

  startBlock(block, code) {
    this.#insert(block.getStart() + 1, `;${code};`, -2 * this.#text.length)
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
    const pieces = []
    let end = this.#text.length
    for (const { offset, code } of lastFirst) {
      pieces.push(this.#text.slice(offset, end), code)
      end = offset
    }
    return this.#text.slice(0, end) + pieces.reverse().join('')
  }

  #insert(offset, code, rank) {
    this.#insertions.push({ offset, code, rank })
  }
}
