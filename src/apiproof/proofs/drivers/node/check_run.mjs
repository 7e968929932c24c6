// One run of a check, and what disturbing it shows.
import { acceptsDecoy, flawOfResults, holdsForDecoy, isMistaken, reachOf } from './disturbing.mjs'
import { Flaw } from './report.mjs'
import { Reach, claimsAChoice, isEnoughFor } from './wording.mjs'

// A check with one of these is a mistake, and the test's other checks do not show what it was meant to.
const SPOILING = [Flaw.EMPTY, Flaw.LOOSE, Flaw.MESSAGE, Flaw.UNAWAITED]
const READS_AS_MESSAGE = /\b(should|present|exists?)\b/

export class CheckRun {
  inputs = []
  hasEnded = false
  hasHeld = false
  flaw
  spoilsTest = false
  tellsErrors = false // it refused a decoy
  // What the tracker was shown, for the kinds of check that have it:
  variables
  operandsFor
  expected
  message
  error

  /** @param {import('./checks.mjs').Check} check */
  constructor(check) {
    this.check = check
    this.inputs.length = check.formula?.inputs.length ?? 0
    this.note(check.flaw)
  }

  // Those of the proof's variables that the check reads.
  get values() {
    try {
      return this.variables?.() ?? []
    } catch {
      return [] // one is not initialised yet
    }
  }

  note(flaw, spoilsTest = SPOILING.includes(flaw)) {
    if (!flaw || this.spoilsTest) return
    if (spoilsTest || !this.flaw) this.flaw = flaw
    this.spoilsTest = spoilsTest
  }

  // The check has held. Would it have, had the package done something else?
  disturb(trace) {
    const { check } = this
    if (check.expected) this.#noteDecoy(acceptsDecoy(this.expected, this.error))
    if (check.blindHandlers.some((handler) => trace.handlers.has(handler))) this.note(Flaw.ANY_EXCEPTION)
    if (check.acceptsAnyError && trace.errors.size > 0) this.note(Flaw.ANY_EXCEPTION)
    if (trace.overNothing.has(check)) this.note(Flaw.EMPTY)
    if (!check.formula) return
    this.#disturbErrors(trace)
    this.#noteMessage()
    this.note(flawOfResults(check, this.inputs))
    this.#disturbResults(trace.name)
    this.#noteForm(trace.name)
  }

  #disturbResults(claim) {
    const { check, inputs } = this
    const reach = reachOf(check, inputs)
    const types = [...inputs.map((value) => typeof value), ...check.formula.constants]
    const members = check.formula.inputs.map((input) => input.member).filter(Boolean)
    if (reach === Reach.NOTHING) {
      this.note(Flaw.INSENSITIVE, isMistaken(check, inputs))
    } else if (!check.isGuard && !isEnoughFor(claim, reach, types, members)) {
      this.note(Flaw.INSENSITIVE)
    }
  }

  #disturbErrors(trace) {
    const { check, values } = this
    const [first] = check.formula.evaluate(this.inputs)
    if (check.assertion === 'ok' && first instanceof Error && trace.errors.has(first)) this.note(Flaw.ANY_EXCEPTION)
    const wasThrown = (value, position) => trace.errors.has(value) || check.areParameters[position]
    const errors = values.filter((value, position) => value instanceof Error && wasThrown(value, position))
    if (errors.length > 0) this.#noteDecoy(holdsForDecoy(check, this.operandsFor, values, errors))
  }

  #noteDecoy(isAccepted) {
    if (isAccepted) this.note(Flaw.ANY_EXCEPTION)
    this.tellsErrors = !isAccepted
  }

  // For `assert(value, message)`. A text after a text may be what the value was expected to be.
  #noteMessage() {
    const { check, inputs, message } = this
    if (message === undefined || message instanceof Error) return
    const isText = typeof check.formula.evaluate(inputs)[0] === 'string'
    if (typeof message !== 'string' || (isText && !message.includes(' '))) {
      this.note(Flaw.MESSAGE)
    } else if (isText && !READS_AS_MESSAGE.test(message)) {
      this.note(Flaw.MESSAGE, false)
    }
  }

  // `a || b` does no harm beside a sound check, if it is `a` that held.
  #noteForm(claim) {
    const { flawIfHeld, formula } = this.check
    if (flawIfHeld !== Flaw.EITHER_WAY) {
      this.note(flawIfHeld)
    } else if (!claimsAChoice(claim)) {
      this.note(flawIfHeld, !formula.firstAlternative?.(this.inputs))
    }
  }
}
