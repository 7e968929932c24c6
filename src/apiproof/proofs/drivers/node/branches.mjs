// Whether a test would also pass if it went another way: down the other branch, or into or past a handler.
import { alwaysFails, assertionName } from './assertions.mjs'
import { asksOnlyForError } from './conditions.mjs'
import { declarationOf, isAssignedTo, resolved, usesOf, valuesOf } from './scopes.mjs'
import {
  ancestors,
  ancestry,
  calledMethod,
  descendants,
  encloses,
  isAssignment,
  nameParts,
  ts,
  variablesIn,
} from './syntax.mjs'

/**
 * A `catch` clause, or the function that a promise calls when it is rejected.
 * @typedef {object} Handler
 * @property {object} node
 * @property {object} [error] The declaration of its parameter.
 * @property {object} guarded The `try` block, or the promise.
 */

/** @returns {Handler | undefined} */
export function handlerAt(node) {
  if (ts.isCatchClause(node)) return { node, error: node.variableDeclaration, guarded: node.parent.tryBlock }
  const call = node.parent
  const position = { catch: 0, then: 1 }[calledMethod(call)]
  if (position === undefined || call.arguments[position] !== node) return undefined
  return { node, error: node.parameters?.[0], guarded: call.expression.expression }
}

// The nearest earlier statement of the block that may return.
export function earlyReturnBefore(parent, child) {
  if (!parent.statements) return undefined
  const earlier = parent.statements.slice(0, parent.statements.indexOf(child))
  return earlier.findLast((statement) => descendants(statement).some((node) => returnsFrom(statement, node)))
}

function returnsFrom(statement, node) {
  return ts.isReturnStatement(node) && functionAround(node) === functionAround(statement)
}

export function functionAround(node) {
  return ts.findAncestor(node.parent, ts.isFunctionLike) ?? node.getSourceFile()
}

export class Branches {
  #imports
  #sources
  #blindHandlers
  handlers

  constructor(file, imports, sources) {
    this.#imports = imports
    this.#sources = sources
    this.handlers = descendants(file).map(handlerAt).filter(Boolean)
    this.#blindHandlers = this.handlers.filter((handler) => this.#isBlind(handler))
  }

  // Those that would get what the node throws, with no package in between.
  handlersOf(node) {
    const owner = functionAround(node)
    const isInChain = calledMethod(owner.parent) === 'then'
    return this.handlers.filter((handler) => {
      const isNear = functionAround(handler.node) === owner || (isInChain && !ts.isCatchClause(handler.node))
      return isNear && encloses(handler.guarded, node)
    })
  }

  // A handler would catch the check's failure, and the test would go on.
  isSwallowed(check) {
    return this.handlersOf(check).some((handler) => this.#dropsError(handler))
  }

  // What the package does decides whether the check runs, and nothing fails if it does not.
  isOptional(check) {
    for (const [parent, child] of ancestry(check)) {
      const condition = conditionOver(parent, child)
      if (condition && this.#isUpToPackage(condition) && !this.#failsElsewhere(child)) return true
    }
    return this.isInOptionalHandler(check)
  }

  // The test looks at the value first, and adjusts it or waits for it, so either form of it would pass.
  adjustsFirst(check, operands) {
    const values = operands.map(resolved)
    if (values.some((value) => isChoiceOfForm(value) && this.#isUpToPackage(value.condition))) return true
    const checked = new Set(declarationsIn([...operands, ...values]))
    return descendants(functionAround(check)).some((node) => {
      const isEarlierIf = ts.isIfStatement(node) && node.end <= check.pos && node.parent === blockAround(check)
      if (!isEarlierIf || this.#containsFailure(node)) return false
      const asked = declarationsIn([node.expression]).filter((declaration) => checked.has(declaration))
      return asked.some((declaration) => mayChange(declaration, node))
    })
  }

  // The test would pass if nothing were thrown.
  isInOptionalHandler(check) {
    return ancestors(check).map(handlerAt).some((handler) => handler && !this.#isRequired(handler))
  }

  // The proof's own data or the platform decides whether the check runs, as in a table of cases.
  isChosenByProof(check) {
    for (let child = check; child.parent; child = child.parent) {
      const exit = earlyReturnBefore(child.parent, child)
      const conditions = [conditionOver(child.parent, child), exit && ts.isIfStatement(exit) && exit.expression]
      if (conditions.some((condition) => condition && !this.#isUpToPackage(condition))) return true
    }
    return false
  }

  // The handlers that decide a value in the expressions without a look at the error, as `catch { threw = true }` does.
  blindHandlersBehind(expressions) {
    const sources = this.#sources.of(expressions)
    return this.#blindHandlers.filter((handler) => {
      const owner = functionAround(handler.node)
      const isSetByTry = (node) => encloses(handler.guarded, node) && functionAround(node) === owner
      const decides = (node) => encloses(handler.node, node) || (ts.isCatchClause(handler.node) && isSetByTry(node))
      const isAround = expressions.some((node) => encloses(handler.node, node) || encloses(handler.guarded, node))
      return !isAround && sources.some(decides)
    })
  }

  // It does nothing with the error but print it or assert on it.
  #isBlind({ node, error }) {
    if (!ts.isCatchClause(node) && !ts.isFunctionLike(node)) return isPrinting(node)
    if (!error) return true
    const keepsNothing = (user) => isPrinting(user) || asksOnlyForError(user) || assertionName(user, this.#imports)
    return usesOf(error).every((use) => ancestors(use).some(keepsNothing))
  }

  #dropsError(handler) {
    return this.#isBlind(handler) && !this.#containsFailure(handler.node) && !leavesTrace(handler.node)
  }

  // The test would notice if the handler were never reached.
  #isRequired({ node }) {
    const isPlanned = descendants(functionAround(node)).some((other) => calledMethod(other) === 'plan')
    return isPlanned || leavesTrace(node) || this.#failsElsewhere(node)
  }

  // The function has a failure that waits for a run which does not go through the branch.
  #failsElsewhere(branch) {
    const statement = ts.findAncestor(branch.parent, ts.isStatement)
    const returns = descendants(branch).some(ts.isReturnStatement)
    const scope = returns || !statement ? functionAround(branch) : statement
    return descendants(scope).some((node) => !encloses(branch, node) && alwaysFails(node, this.#imports))
  }

  #containsFailure(node) {
    return descendants(node).some((descendant) => alwaysFails(descendant, this.#imports))
  }

  #isUpToPackage(condition) {
    return !variablesIn(condition).every(isFromTable) && this.#sources.specifiersBehind(condition).length > 0
  }
}

// `Array.isArray(tags) ? tags[0] : tags`.
function isChoiceOfForm(node) {
  if (!ts.isConditionalExpression(node)) return false
  const asked = declarationsIn([node.condition])
  return [node.whenTrue, node.whenFalse].every((arm) => declarationsIn([arm]).some((used) => asked.includes(used)))
}

function declarationsIn(expressions) {
  return expressions.flatMap(variablesIn).map(declarationOf).filter(Boolean)
}

function blockAround(node) {
  return ts.findAncestor(node, ts.isBlock)
}

// The statement assigns to the variable, or waits while a callback may do so.
function mayChange(declaration, statement) {
  const assignments = usesOf(declaration).filter(isAssignedTo)
  const waits = descendants(statement).some(ts.isAwaitExpression)
  return assignments.some((assignment) => waits || encloses(statement, assignment))
}

// The expression that decides whether the child runs.
function conditionOver(parent, child) {
  if (ts.isIfStatement(parent) && child !== parent.expression) return parent.expression
  if (ts.isConditionalExpression(parent) && child !== parent.condition) return parent.condition
  if (ts.isCaseBlock(parent)) return parent.parent.expression
  const isLogical = ts.isBinaryExpression(parent) && ['&&', '||'].includes(parent.operatorToken.getText())
  return isLogical && child === parent.right ? parent.left : undefined
}

// The variable of a loop over an array that the proof wrote out.
function isFromTable(variable) {
  const loop = declarationOf(variable)?.parent.parent
  if (!loop || !ts.isForOfStatement(loop)) return false
  const table = ts.isIdentifier(loop.expression) && declarationOf(loop.expression)
  return (table ? valuesOf(table) : [loop.expression]).every(ts.isArrayLiteralExpression)
}

function isPrinting(node) {
  const parts = nameParts(node)
  return parts[0] === 'console' || parts[1] === 'diagnostic'
}

// It sets a variable, gives a value or ends the test, so the rest of the test can tell that it ran.
function leavesTrace(handler) {
  return descendants(handler).some((node) => {
    if (isAssignment(node) || ts.isPostfixUnaryExpression(node) || calledMethod(node) === 'push') return true
    if (ts.isReturnStatement(node)) return node.expression !== undefined
    return ts.isIdentifier(node) && ['done', 'resolve', 'reject'].includes(node.text)
  })
}
