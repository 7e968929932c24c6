// Tells a test that found its claim false from one that merely broke.
import { inspect } from 'node:util'
import { Outcome } from './report.mjs'
import { errorsClaimed } from './wording.mjs'

const NETWORK_ERROR_CODE =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|UND_ERR_CONNECT|.*CERT)/
export const MISSING_NAME = /not (a function|a constructor|defined|iterable)|Cannot read properties of/
const CODING_MISTAKE = /^(Assignment to constant|(\w+\.)?(assert|JSON|Object|Array|fs|path)\.\w+ is not a function)/
const MISUSED_ASSERTION = /^The "(actual" and "expected|regexp|fn|error|error\/message)" argument/
const ENGINE_ERRORS = ['TypeError', 'SyntaxError', 'RangeError']
const SHELL_FOUND_NO_COMMAND = 127
const MOST_CAUSES = 50

export function isAssertion(error) {
  return error?.code === 'ERR_ASSERTION' || error?.name === 'AssertionError'
}

// The engine threw it in the proof's own code, for a name that is not there.
export function isAboutMissingName(error) {
  return error instanceof Error && MISSING_NAME.test(error.message) && !isInPackage(stackFrames(error)[0])
}

// The claim names a class of error, and none of those that the test caught is of that class.
export function isOtherThanClaimed(errors, claim) {
  const claimed = errorsClaimed(claim)
  const thrown = [...errors].filter((error) => error instanceof Object).flatMap(withCauses)
  if (claimed.length === 0 || thrown.length === 0) return false
  const descriptions = thrown.flatMap((error) => [error.name, error.message, ...classNames(error)])
  return !claimed.some((name) => descriptions.some((text) => typeof text === 'string' && text.includes(name)))
}

function classNames(value) {
  const prototype = Object.getPrototypeOf(value)
  return prototype ? [prototype.constructor?.name, ...classNames(prototype)] : []
}

// FAILED if the error says something about the claim. `step` is the mark of the last statement that began.
export function outcomeOfError(error, step, packages) {
  const thrown = thrownError(error)
  if (!thrown) return Outcome.FAILED
  const causes = withCauses(thrown)
  if (causes.some((cause) => NETWORK_ERROR_CODE.test(cause.code))) return Outcome.UNREACHABLE
  if (causes.some((cause) => isMissingRequirement(cause, packages))) return Outcome.ABSENT

  const frames = stackFrames(thrown)
  if (thrown.name === 'ReferenceError' && !isInPackage(frames[0])) return Outcome.SLIP
  if (frames.some(isInPackage)) return Outcome.FAILED
  if (isMistakeOfTheProof(thrown)) return Outcome.SLIP
  const isFromNodeItself = ENGINE_ERRORS.includes(thrown.name) || Boolean(thrown.syscall)
  const leftPackageOut = packages.length > 0 && !step?.usesPackage
  if (!isAssertion(error) && isFromNodeItself && leftPackageOut) return Outcome.SLIP
  return Outcome.FAILED
}

// Undefined for a plain failed assertion. `assert.throws` wraps an error that it did not expect.
function thrownError(error) {
  if (!isAssertion(error)) return error
  if (['throws', 'rejects'].includes(error.operator)) return error.actual
  return undefined
}

function stackFrames(error) {
  const lines = String(error.stack).split('\n')
  return lines.filter((line) => /^\s+at /.test(line))
}

function isInPackage(frame) {
  return frame !== undefined && frame.includes('node_modules')
}

// A missing temporary file is no mistake, since the package may have been meant to write it.
function isMistakeOfTheProof(error) {
  if (error.code === 'ENOENT') return !String(error.path).startsWith(process.env.TMPDIR)
  return CODING_MISTAKE.test(error.message) || MISUSED_ASSERTION.test(error.message)
}

export function withCauses(error) {
  const errors = new Set([error])
  // A set's iterator also visits what is added on the way.
  for (const current of errors) {
    if (errors.size >= MOST_CAUSES) break
    const causes = [current.cause, current.error]
    if (Array.isArray(current.errors)) causes.push(...current.errors)
    for (const cause of causes) {
      if (cause instanceof Object) errors.add(cause)
    }
  }
  return [...errors]
}

// Another package, or a program, that the test needs.
function isMissingRequirement(error, packages) {
  if (error.code === 'ENOENT') return String(error.syscall).startsWith('spawn')
  if ((error.status ?? error.code) === SHELL_FOUND_NO_COMMAND) return /^Command failed/.test(error.message)
  if (!/MODULE_NOT_FOUND$/.test(error.code)) return false
  const specifier = /'([^']+)'/.exec(error.message)?.[1]
  return specifier !== undefined && !packages.some((name) => `/${specifier}/`.includes(`/${name}/`))
}

// The error in brief.
export function summary(error) {
  if (!(error instanceof Object)) return String(error)
  if (!isAssertion(error)) return `${error.name}: ${error.message}`
  if (/equal|match|^==$/i.test(error.operator)) return comparisonSummary(error)
  if (error.actual instanceof Error) return `threw ${error.actual.name}: ${error.actual.message}`
  return error.message
}

function comparisonSummary(error) {
  let expected = oneLine(error.expected)
  if (/^(not|doesNot)/.test(error.operator)) expected = `not ${expected}`
  const comparison = `expected ${expected}, got ${oneLine(error.actual)}`
  if (error.generatedMessage) return comparison
  return `${error.message.split('\n')[0]}: ${comparison}`
}

export function oneLine(value) {
  return inspect(value, { breakLength: Infinity, depth: 4 })
}
