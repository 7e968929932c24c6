// The words of the report. `proofs/report.py` reads it, and has the same ones.

export const Outcome = Object.freeze({
  PASSED: 'passed',
  FAILED: 'failed',
  SKIPPED: 'skipped',
  SLIP: 'slip',
  HIDDEN: 'hidden',
  UNREACHABLE: 'unreachable',
  ABSENT: 'absent',
})

export const Flaw = Object.freeze({
  ANY_EXCEPTION: 'any exception',
  CONSTANT: 'constant',
  EMPTY: 'empty',
  LITERAL: 'literal',
  MOCK: 'mock',
  SWALLOWED: 'swallowed',
  UNAWAITED: 'unawaited',
})
