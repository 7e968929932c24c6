// Follows a running proof, to see what each test does. marker.mjs inserts the calls.
import { AsyncLocalStorage } from 'node:async_hooks'
import { types } from 'node:util'
import { CheckRun } from './check_run.mjs'
import { isAssertion } from './failures.mjs'
import { print } from './output.mjs'
import { Flaw } from './report.mjs'
import { Trace } from './trace.mjs'

const WRAPPED_RECEIVER = /globalThis\.__apiproof\.read[[.](\d+)\]?\(\.\.\.\)/g

// Most methods take the number of a mark and a value of the proof's, and give that value back.
export class Tracker {
  marks = []
  usage
  read = [] // a function for each mark, so that its number shows in the engine's "… is not a function"
  sharedSystemErrors = [] // those from outside any test, as in a hook that starts a server
  #storage = new AsyncLocalStorage()
  #untaken = []
  #latest
  #isDisturbing = false

  get hasUnreportedTests() {
    return this.#untaken.length > 0
  }

  follow(marks, usage) {
    this.marks = marks
    this.usage = usage
    this.read = marks.map((mark) => (value) => this.#read(mark, value))
  }

  // Wraps a test's body, so that whatever it starts is traced as part of it.
  watch(number, body) {
    if (typeof body !== 'function') return body
    const tracker = this
    const watched = function (context, ...rest) {
      const trace = tracker.#beginTest(context, tracker.marks[number].node)
      return tracker.#storage.run(trace, () => body.call(this, context, ...rest))
    }
    // node:test passes `done` by the function's length, and names a nameless test after it.
    return Object.defineProperties(watched, { length: { value: body.length }, name: { value: body.name } })
  }

  step(number) {
    const trace = this.#current()
    if (!trace) return
    trace.lastStep = this.marks[number]
    trace.steps.add(trace.lastStep)
  }

  begin(number, variables, operandsFor) {
    this.#current()?.runs.push(Object.assign(new CheckRun(this.marks[number]), { variables, operandsFor }))
  }

  input(number, position, value) {
    const run = this.#runOf(number)
    if (run) run.inputs[position] = value
    return value
  }

  // Every item of this value is about to be tested for the assertion.
  items(number, value) {
    if (Array.isArray(value) && value.length === 0) this.#current()?.overNothing.add(this.marks[number])
    return value
  }

  expected(number, expected) {
    Object.assign(this.#runOf(number) ?? {}, { expected })
    return expected
  }

  message(number, message) {
    Object.assign(this.#runOf(number) ?? {}, { message })
    return message
  }

  // The function or promise that is expected to fail, or not to.
  action(number, action) {
    const [trace, run] = [this.#current(), this.#runOf(number)]
    if (!run) return action
    const noteError = (error) => {
      run.error = error
      trace.errors.add(error)
    }
    const follow = (result) => {
      if (!types.isPromise(result)) return result
      if (run.check.assertion === 'doesNotThrow') run.note(Flaw.UNAWAITED)
      if (run.check.assertion === 'rejects') result.catch(noteError)
      return result
    }
    if (typeof action !== 'function') return follow(action)
    return () => {
      try {
        return follow(action())
      } catch (error) {
        noteError(error)
        throw error
      }
    }
  }

  // The assertion has returned. `assert.rejects` has held only when its promise is fulfilled.
  held(number, result) {
    const [trace, run] = [this.#current(), this.#runOf(number)]
    if (!run) return result
    run.hasEnded = true
    if (run.check.isGuard || !types.isPromise(result)) {
      this.#noteHeld(run, trace)
      return result
    }
    return result.then((value) => {
      this.#noteHeld(run, trace)
      return value
    })
  }

  caught(number, error) {
    const trace = this.#current()
    trace?.handlers.add(this.marks[number].node)
    trace?.errors.add(error)
  }

  handler(number, handler) {
    if (typeof handler !== 'function') return handler
    const tracker = this
    return function (error, ...rest) {
      if (error instanceof Error) tracker.caught(number, error) // a package may have a `catch` of its own, as zod has
      return handler.call(this, error, ...rest)
    }
  }

  noteSystemError(error) {
    const errors = this.#current()?.systemErrors ?? this.sharedSystemErrors
    errors.push(error)
  }

  // node:test passes a test whose assertion fails after it has returned.
  noteUncaught(error) {
    const trace = this.#storage.getStore()
    if (!trace) return
    trace.hasStrayError = true
    if (isAssertion(error)) trace.lateFailure ??= { cause: error, failureType: 'unhandledRejection' }
  }

  // The trace of the earliest test of that name that has not been taken. It is empty if the test never began.
  take(name) {
    const index = this.#untaken.findIndex((trace) => trace.name === name)
    if (index === -1) return new Trace(name)
    const [trace] = this.#untaken.splice(index, 1)
    return trace
  }

  // An error's message, with the proof's own words where the engine quoted inserted code.
  asWritten(message) {
    return message.replace(WRAPPED_RECEIVER, (_, number) => this.marks[number].node.getText().replace(/\s+/g, ' '))
  }

  // A member of the value is about to be read.
  #read({ node, members }, value) {
    this.usage.noteValue(node, value)
    if (types.isPromise(value) && !members.some((member) => member in value)) {
      const run = this.#current()?.runs.at(-1)
      if (run && !run.hasEnded) run.note(Flaw.UNAWAITED)
    }
    return value
  }

  #noteHeld(run, trace) {
    run.hasHeld = true
    this.#isDisturbing = true
    try {
      run.disturb(trace)
    } catch {
      // A value that cannot be looked at, such as a revoked proxy, leaves the check as the syntax shows it.
    } finally {
      this.#isDisturbing = false
    }
  }

  #beginTest(context, test) {
    const trace = new Trace(context.name, test)
    context.after(() => {
      trace.hasEnded = true
    })
    this.#latest = trace
    this.#untaken.push(trace)
    print(`\n## ${trace.name}`)
    return trace
  }

  // A callback may have lost its test's context, as a shared server's handler has.
  #current() {
    if (this.#isDisturbing) return undefined
    return this.#storage.getStore() ?? (this.#latest?.hasEnded ? undefined : this.#latest)
  }

  #runOf(number) {
    return this.#current()?.runOf(this.marks[number])
  }
}
