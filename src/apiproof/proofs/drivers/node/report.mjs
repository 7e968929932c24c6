// The words of the report. `proofs/report.py` reads it, and has the same ones.

export const Outcome = Object.freeze({
  PASSED: 'passed',
  FAILED: 'failed',
  SKIPPED: 'skipped',
  SLIP: 'slip',
  HIDDEN: 'hidden',
  CAUGHT: 'caught',
  REFUSED: 'refused',
  UNREACHABLE: 'unreachable',
  ABSENT: 'absent',
})

export const Flaw = Object.freeze({
  ANY_EXCEPTION: 'any exception',
  CONSTANT: 'constant',
  EITHER_WAY: 'either way',
  EMPTY: 'empty',
  INSENSITIVE: 'insensitive',
  LITERAL: 'literal',
  LOOSE: 'loose',
  MESSAGE: 'message',
  MOCK: 'mock',
  NEVER_RAN: 'never ran',
  OTHER_ERROR: 'other error',
  SWALLOWED: 'swallowed',
  UNASSERTED: 'unasserted',
  UNAWAITED: 'unawaited',
})
