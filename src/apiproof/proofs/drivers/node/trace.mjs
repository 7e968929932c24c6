// What one test did, and what that shows about each of its checks.
import { acceptsDecoy, flawOfMessage, flawOfResults, holdsForDecoy } from './disturbing.mjs'
import { Flaw } from './report.mjs'

// A check with one of these is a mistake, and what the test meant it to show is not shown by the others.
const SPOILING = [Flaw.LOOSE, Flaw.MESSAGE, Flaw.UNAWAITED]

// One run of a check.
export class CheckRun {
  inputs = []
  hasHeld = false
  hasEnded = false
  flaw
  spoilsTest = false
  // What the tracker was shown, for the kinds of check that have it:
  variables
  operandsFor
  expected
  message
  error

  constructor(check) {
    this.check = check
    this.flaw = check.flaw
    this.inputs.length = check.formula?.inputs.length ?? 0
  }

  // Those of the proof's variables that the check reads.
  get values() {
    try {
      return this.variables?.() ?? []
    } catch {
      return [] // one is not initialised yet
    }
  }

  note(flaw) {
    this.flaw ??= flaw
    this.spoilsTest ||= SPOILING.includes(flaw)
  }

  // The check has held. Would it have, had the package done something else?
  disturb(trace) {
    const { check } = this
    if (check.expected && acceptsDecoy(this.expected, this.error)) this.note(Flaw.ANY_EXCEPTION)
    if (check.blindHandlers.some((handler) => trace.handlers.has(handler))) this.note(Flaw.ANY_EXCEPTION)
    if (check.formula) this.#disturbFormula(trace)
  }

  #disturbFormula(trace) {
    const { check, inputs } = this
    if (flawOfMessage(check.formula.evaluate(inputs)[0], this.message)) this.#noteMessage()
    const { values } = this
    const wasThrown = (value, number) => trace.errors.has(value) || check.areParameters[number]
    const errors = values.filter((value, number) => value instanceof Error && wasThrown(value, number))
    if (errors.length > 0 && holdsForDecoy(check, this.operandsFor, values, errors)) this.note(Flaw.ANY_EXCEPTION)
    this.note(flawOfResults(check, inputs))

    const { firstAlternative } = check.formula
    if (!firstAlternative || check.isGuard) return
    this.note(Flaw.EITHER_WAY)
    this.spoilsTest ||= !firstAlternative(inputs)
  }

  // A sentence may really be a message, beside a check that something is there.
  #noteMessage() {
    if (typeof this.message === 'string' && this.message.includes(' ')) {
      this.flaw ??= Flaw.MESSAGE
    } else {
      this.note(Flaw.MESSAGE)
    }
  }
}

export class Trace {
  steps = new Set()
  runs = []
  handlers = new Set() // those that have run
  errors = new Set() // those that it caught
  lastStep
  lateFailure // an assertion that failed outside the test's own call
  hasEnded = false

  constructor(name, test) {
    this.name = name
    this.test = test
  }

  // The latest run of the check that has begun and not ended.
  runOf(check) {
    return this.runs.findLast((run) => run.check === check && !run.hasEnded)
  }

  // An assertion that began and did not end true.
  get brokenCheck() {
    return this.runs.find((run) => run.check.mustHold && !run.hasHeld)?.check
  }

  // For each check that held, why it could not have failed. `marks` are all of the proof's.
  flaws(marks) {
    const reached = new Set(this.runs.map((run) => run.check.node))
    const missed = marks.find((mark) => this.test && mark.requiredBy === this.test && !reached.has(mark.node))
    const isGuarding = ({ check }) => check.isGuard && !reached.has(check.failure)
    const runs = this.runs.filter((run) => (run.check.isGuard ? isGuarding(run) : run.hasHeld))
    if (runs.length === 0) return []
    if (missed) return [missed.isOptional ? Flaw.EITHER_WAY : Flaw.NEVER_RAN]
    const spoiling = runs.find((run) => run.spoilsTest || SPOILING.includes(run.check.flaw))
    if (spoiling) return [spoiling.flaw]
    return [...new Set(runs.map((run) => run.flaw ?? (run.check.isOptional ? Flaw.EITHER_WAY : null)))]
  }
}
