// From node:test's verdict on a test, and its trace, to its entry in the report.
import { outcomeOfError, summary } from './failures.mjs'
import { print } from './output.mjs'
import { Outcome } from './report.mjs'

// Any other kind, such as a timeout or a failed hook, says nothing about the claim.
const FAILURES_OF_THE_TEST = ['testCodeFailure', 'uncaughtException', 'unhandledRejection']
const MESSAGE_LIMIT = 4000

// `event` is the data of a test:pass or test:fail event.
export function resultOf({ event, trace, group }, packages) {
  const used = [...trace.marks, ...trace.parentMarks].some((mark) => mark.usesPackage)
  return { claim: event.name, group, used, ...outcomeOf(event, trace, packages) }
}

function outcomeOf({ name, skip, todo, details }, trace, packages) {
  if (skip || todo) {
    return { outcome: Outcome.SKIPPED, detail: [skip, todo].find((reason) => typeof reason === 'string') }
  }
  const failure = details.error ?? trace.lateFailure
  if (failure) return outcomeOfFailure(name, failure, trace, packages)

  const checks = [...trace.marks].filter((mark) => mark.isCheck)
  // An assertion that began and never returned has thrown, into a server perhaps.
  const [unreturned] = trace.unreturned
  if (unreturned && !checks.some((check) => check.expectsError)) {
    return { outcome: Outcome.HIDDEN, detail: `line ${unreturned.line}` }
  }
  return { outcome: Outcome.PASSED, flaws: checks.map((check) => check.flaw) }
}

function outcomeOfFailure(name, failure, { lastStep, lastCheck }, packages) {
  const error = failure.cause ?? failure
  const detail = summary(error)
  const place = lastStep ? `line ${lastStep.line}: ` : ''
  print(`\n## ${name}\n${place}${detail.slice(0, MESSAGE_LIMIT)}`)

  let outcome = Outcome.SLIP
  if (FAILURES_OF_THE_TEST.includes(failure.failureType)) outcome = outcomeOfError(error, lastStep, packages)
  const failedAtCheck = lastCheck !== undefined && lastCheck.line === lastStep?.line
  return { outcome, detail, flaws: [failedAtCheck ? lastCheck.flaw : null] }
}
