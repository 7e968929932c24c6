// From node:test's verdict on a test, and its trace, to its entry in the report.
import { outcomeOfError, summary } from './failures.mjs'
import { print } from './output.mjs'
import { refusalIn } from './refusals.mjs'
import { Outcome } from './report.mjs'

// Any other kind, such as a timeout or a failed hook, says nothing about the claim.
const FAILURES_OF_THE_TEST = ['testCodeFailure', 'uncaughtException', 'unhandledRejection']
const MESSAGE_LIMIT = 4000

// `event` is the data of a test:pass or test:fail event, and `covered` the packages that the proof is about.
export function resultOf({ event, trace, group }, tracker, covered) {
  const evaluated = [...trace.steps].map((step) => step.evaluated)
  const { packages, names } = tracker.usage.of(evaluated, covered)
  const used = packages.some((name) => covered.includes(name))
  return { claim: event.name, group, used, packages, names, ...outcomeOf(event, trace, tracker, covered) }
}

function outcomeOf({ name, skip, todo, details }, trace, tracker, covered) {
  if (skip || todo) {
    return { outcome: Outcome.SKIPPED, detail: [skip, todo].find((reason) => typeof reason === 'string') }
  }
  const failure = details.error ?? trace.lateFailure
  if (failure) return outcomeOfFailure(name, failure, trace, tracker, covered)

  const broken = trace.brokenCheck
  if (broken) return { outcome: broken.isCaughtByTest ? Outcome.CAUGHT : Outcome.HIDDEN, detail: `line ${broken.line}` }
  return { outcome: Outcome.PASSED, flaws: trace.flaws(tracker.marks) }
}

function outcomeOfFailure(name, failure, { lastStep, runs, errors, systemErrors }, tracker, covered) {
  const error = failure.cause ?? failure
  const detail = tracker.asWritten(summary(error))
  const place = lastStep ? `line ${lastStep.line}: ` : ''
  print(`\n## ${name}\n${place}${detail.slice(0, MESSAGE_LIMIT)}`)

  const lastRun = runs.at(-1)
  const failedRun = lastRun && !lastRun.hasEnded && lastRun.check.line === lastStep?.line ? lastRun : undefined
  const suspects = [error, ...errors, ...systemErrors, ...tracker.sharedSystemErrors, ...(failedRun?.values ?? [])]
  const refusal = suspects.map(refusalIn).find(Boolean)
  if (refusal) return { outcome: Outcome.REFUSED, detail: String(refusal.message ?? refusal.stderr ?? refusal) }

  let outcome = Outcome.SLIP
  if (FAILURES_OF_THE_TEST.includes(failure.failureType)) outcome = outcomeOfError(error, lastStep, covered)
  return { outcome, detail, flaws: [failedRun?.check.flaw ?? null] }
}
