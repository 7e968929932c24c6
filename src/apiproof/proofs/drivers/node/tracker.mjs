// Follows a running proof, to see which of its marks each test reaches.
import { AsyncLocalStorage } from 'node:async_hooks'
import { types } from 'node:util'
import { isAssertion } from './failures.mjs'
import { print } from './output.mjs'
import { Flaw } from './report.mjs'

// What one test did.
class Trace {
  marks = new Set()
  unreturned = [] // the assertions that began and have not returned
  lastStep
  lastCheck
  lateFailure // an assertion that failed outside the test's own call

  constructor(name, parent) {
    this.name = name
    this.parentMarks = parent?.marks ?? new Set()
  }
}

// The prepared proof calls `ran`, `held`, `saw`, `sawAll` and `watch`, with the number of a mark.
export class Tracker {
  marks = []
  #storage = new AsyncLocalStorage()
  #untaken = []
  #latest

  get hasUnreportedTests() {
    return this.#untaken.length > 0
  }

  // The mark is about to run.
  ran(number) {
    const trace = this.#current()
    if (!trace) return
    const mark = this.marks[number]
    trace.marks.add(mark)
    if (mark.mustReturn) trace.unreturned.push(mark)
    if (mark.isCheck) {
      trace.lastCheck = mark
    } else {
      trace.lastStep = mark
    }
  }

  // The assertion has returned.
  held(number, value) {
    const unreturned = this.#current()?.unreturned ?? []
    const index = unreturned.indexOf(this.marks[number])
    if (index !== -1) unreturned.splice(index, 1)
    return value
  }

  // The assertion is about to test this value.
  saw(number, value) {
    if (types.isPromise(value)) this.#noteFlaw(number, Flaw.UNAWAITED)
    return value
  }

  // The assertion is about to test every item of this value.
  sawAll(number, value) {
    if (Array.isArray(value) && value.length === 0) this.#noteFlaw(number, Flaw.EMPTY)
    return value
  }

  // Wraps a test's body, so that whatever it starts is traced as part of it.
  watch(body) {
    if (typeof body !== 'function') return body
    const tracker = this
    const watched = function (context, ...rest) {
      const trace = tracker.#begin(context.name)
      return tracker.#storage.run(trace, () => body.call(this, context, ...rest))
    }
    // node:test passes `done` by the function's length, and names a nameless test after it.
    return Object.defineProperties(watched, { length: { value: body.length }, name: { value: body.name } })
  }

  // node:test passes a test whose assertion fails after it has returned.
  noteUncaught(error) {
    const trace = this.#storage.getStore()
    if (trace && isAssertion(error)) trace.lateFailure ??= { cause: error, failureType: 'unhandledRejection' }
  }

  // The trace of the earliest test of that name that has not been taken. It is empty if the test never began.
  take(name) {
    const index = this.#untaken.findIndex((trace) => trace.name === name)
    if (index === -1) return new Trace(name)
    const [trace] = this.#untaken.splice(index, 1)
    return trace
  }

  #begin(name) {
    this.#latest = new Trace(name, this.#storage.getStore())
    this.#untaken.push(this.#latest)
    print(`\n## ${name}`)
    return this.#latest
  }

  // A callback may have lost its test's context, as a shared server's handler has.
  #current() {
    return this.#storage.getStore() ?? this.#latest
  }

  // The running test gets a copy of the mark, since other tests may share the check.
  #noteFlaw(number, flaw) {
    const trace = this.#current()
    const mark = this.marks[number]
    if (!trace?.marks.has(mark)) return
    trace.marks.delete(mark)
    trace.marks.add({ ...mark, flaw: mark.flaw ?? flaw })
  }
}
