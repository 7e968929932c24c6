// What one test did, and whether it could have failed.
import { MISSING_NAME, isAboutMissingName, isOtherThanClaimed } from './failures.mjs'
import { Flaw } from './report.mjs'
import { claimsOnlyNoError } from './wording.mjs'

export class Trace {
  steps = new Set()
  runs = [] // of checks
  handlers = new Set() // those that have run
  errors = new Set() // those that it caught
  systemErrors = [] // also those that a package kept to itself
  overNothing = new Set() // the checks whose `every` had no items
  lastStep
  lateFailure // an assertion that failed outside the test's own call
  hasStrayError = false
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

  // Why the test could not have failed, or [null] if it could. `marks` are all of the proof's.
  flaws(marks) {
    const reached = new Set(this.runs.map((run) => run.check.node))
    const runs = this.runs.filter(({ check, hasHeld }) => (check.isGuard ? !reached.has(check.failure) : hasHeld))
    const missed = marks.find((mark) => mark.requiredBy === this.test && !reached.has(mark.node))
    if (runs.length === 0) return !missed && this.#showsNoError() ? [null] : []
    if (missed) return [missed.isOptional ? Flaw.EITHER_WAY : Flaw.NEVER_RAN]

    const flaws = new Set(runs.map((run) => run.flaw ?? (run.check.isOptional ? Flaw.EITHER_WAY : null)))
    if (!flaws.has(null)) return [...flaws]
    return [this.#spoilingFlaw(runs)]
  }

  // A bare call decides "does not throw", unless an error was caught or went astray.
  #showsNoError() {
    return claimsOnlyNoError(this.name) && this.handlers.size === 0 && !this.hasStrayError
  }

  // What takes the worth from the test's sound checks, if anything does.
  #spoilingFlaw(runs) {
    const spoiling = runs.find((run) => run.spoilsTest)
    if (spoiling) return spoiling.flaw
    if (runs.some((run) => run.check.isInOptionalHandler)) return Flaw.EITHER_WAY
    if ([...this.steps].some((step) => step.isUnasserted)) return Flaw.UNASSERTED
    const expectsMissingName = runs.some((run) => run.tellsErrors) || MISSING_NAME.test(this.test.getText())
    if (!expectsMissingName && [...this.errors].some(isAboutMissingName)) return Flaw.ANY_EXCEPTION
    return isOtherThanClaimed(this.errors, this.name) ? Flaw.OTHER_ERROR : null
  }
}
