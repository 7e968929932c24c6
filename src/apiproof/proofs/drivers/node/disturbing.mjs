// Runs a check that has held again, with other results and errors in place of the package's. It must then fail.
import assert from 'node:assert'
import { isDeepStrictEqual, types } from 'node:util'
import { isAboutMissingName } from './failures.mjs'
import { Flaw } from './report.mjs'
import { Reach } from './wording.mjs'

const OF_EVERY_TYPE = [true, 1, 1n, '\0', { '\0': 1 }, () => {}, Symbol()]
const EMPTY_VALUES = [undefined, null, false, 0, -1, -Infinity, '', {}, []]

// What each of node:assert's assertions asks of its operands.
export const PREDICATES = {
  __proto__: null,
  ok: (value) => Boolean(value),
  equal: (actual, expected) => actual == expected || Object.is(actual, expected),
  notEqual: (actual, expected) => !Object.is(actual, expected),
  strictEqual: Object.is,
  notStrictEqual: (actual, expected) => !Object.is(actual, expected),
  deepEqual: isDeepStrictEqual,
  deepStrictEqual: isDeepStrictEqual,
  notDeepEqual: (actual, expected) => !isDeepStrictEqual(actual, expected),
  notDeepStrictEqual: (actual, expected) => !isDeepStrictEqual(actual, expected),
  match: (text, pattern) => String(text).search(pattern) !== -1,
}

class Decoy extends Error {
  name = 'Decoy'
}

// `values` are those that the inputs of the check's formula had.
export function flawOfResults({ assertion, formula, isGuard }, values) {
  const operands = formula.evaluate(values)
  if (isAboutPromise(assertion, operands)) return Flaw.UNAWAITED
  const loosePairs = isGuard ? [] : formula.looseComparisons.map((sides) => sides(values))
  if (['equal', 'deepEqual'].includes(assertion)) loosePairs.push(operands)
  if (loosePairs.some(([actual, expected]) => differInType(actual, expected))) return Flaw.LOOSE
  if (areBothMissing(formula, operands)) return Flaw.INSENSITIVE

  return null
}

/** @returns {string} The `Reach` of a check that has held. */
export function reachOf({ assertion, formula, isGuard }, values) {
  const wasCutShort = formula.inputs.some((_, position) => !(position in values)) // as `b` is in `!(a && b)`
  if (wasCutShort && !formula.firstAlternative) return Reach.VALUE
  const holds = (inputs) => PREDICATES[assertion](...formula.evaluate(inputs))
  const outcome = isGuard ? holds(values) : true
  for (const [reach, othersFor] of disturbances(formula, values)) {
    for (const inputs of disturbed(formula, values, othersFor)) {
      if (attempt(() => holds(inputs), outcome) === outcome) continue
      return formula.repeatsItself && !assertion.startsWith('not') ? Reach.AGREEMENT : reach
    }
  }
  return Reach.NOTHING
}

// For a check that no other result would fail. It may only make sure of a value before the real check, as
// `assert.ok(result)` does. But it is a mistake if it is a tautology, or if the truthy value says no.
export function isMistaken({ formula }, values) {
  return formula.inputs.some((input, position) => {
    const value = values[position]
    if (input.isOnlyTruthy) return !input.isReadAgain && saysNo(value)
    return position in values && canBeOtherwise(input, value)
  })
}

function saysNo(value) {
  if (Array.isArray(value)) return value.length === 0
  return value === -1 || [value?.success, value?.ok, value?.valid].includes(false) || value?.error instanceof Error
}

// A check that any promise passes.
function isAboutPromise(assertion, [actual, expected]) {
  return /^(ok|not)/.test(assertion) && types.isPromise(actual) && !types.isPromise(expected)
}

// Two of the package's results are equal only because neither is there.
function areBothMissing({ inputs }, operands) {
  const results = inputs.filter((input) => input.isRead)
  return results.length === 2 && operands.length === 2 && operands.every((operand) => operand === undefined)
}

// Whether two values that are loosely equal have, at some place, primitives of two types: '1' and 1.
function differInType(actual, expected, depth = 0) {
  if (Object(actual) !== actual && Object(expected) !== expected) return typeof actual !== typeof expected
  if (Object(actual) !== actual || Object(expected) !== expected) return true
  if (actual === expected || depth > 8) return false
  return Object.keys(expected).some((key) => differInType(actual[key], expected[key], depth + 1))
}

// Each reach, the smallest first, with a function that gives the values to try in place of an input's.
function disturbances({ inputs, constants }, values) {
  const lookalikes = inputs.map((input, position) => (input.isFresh ? copyOf(values[position]) : values[position]))
  return [
    [Reach.VALUE, (input, value) => [...othersOfSameType(input, value), ...lookalikes]],
    [Reach.TYPE, (input) => (input.isOnlyTruthy ? [] : OF_EVERY_TYPE)],
    [Reach.ONE_VALUE, () => constants.filter(Boolean)],
    [Reach.PRESENCE, () => [...EMPTY_VALUES, ...constants]],
  ]
}

// They are not empty, so that `count > 0` shows no more than that there are some.
function othersOfSameType(input, value) {
  if (input.isSearch) return typeof value === 'number' ? [-1, 1] : [null, {}]
  if (typeof value === 'boolean') return [!value]
  if (value === null || value === undefined) return [{}, 1]
  if (typeof value === 'number') return [1, 2, Math.abs(value) + 1, Number.MAX_SAFE_INTEGER]
  return OF_EVERY_TYPE.filter((other) => typeof other === typeof value)
}

// The values with one input changed.
function* disturbed({ inputs }, values, othersFor) {
  for (const [position, input] of inputs.entries()) {
    if (!canBeOtherwise(input, values[position])) continue
    for (const other of othersFor(input, values[position])) {
      if (!input.isCount || (Number.isInteger(other) && other >= 0)) yield values.with(position, other)
    }
  }
}

// Another result of the same call would be truthy too, so that says nothing unless it is a boolean or may be absent.
function canBeOtherwise(input, value) {
  if (input.isFixed || types.isModuleNamespaceObject(value)) return false
  if (!input.isOnlyTruthy || !value || value === true) return true
  const isUncalledMethod = typeof value === 'function' && !input.isExport
  return input.mayBeAbsent && !isUncalledMethod
}

function copyOf(value) {
  return Array.isArray(value) ? [...value] : { ...value }
}

// `expected` is the second argument of `assert.throws` or `assert.rejects`, and `error` what that accepted.
export function acceptsDecoy(expected, error) {
  const throwDecoy = () => {
    throw decoyFor(error)
  }
  return attempt(() => assert.throws(throwDecoy, expected) ?? true, false)
}

// `operandsFor` gives the check's operands from the values of its variables, of which `errors` were thrown.
export function holdsForDecoy({ assertion, isGuard }, operandsFor, values, errors) {
  const holds = (variables) => PREDICATES[assertion](...operandsFor(...variables))
  const decoyed = values.map((value) => (errors.includes(value) ? decoyFor(value) : value))
  return attempt(() => holds(decoyed) === (isGuard ? holds(values) : true), false)
}

// A misspelt call throws a TypeError too, so there the type alone is not enough.
function decoyFor(error) {
  return isAboutMissingName(error) ? new error.constructor('\0') : new Decoy('\0')
}

function attempt(action, fallback) {
  try {
    return action()
  } catch {
    return fallback
  }
}
