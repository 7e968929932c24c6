// Runs a JavaScript or TypeScript proof, and reports what each test did.
// Node loads this file both as the program and, for its default export, as the test reporter.
import { AsyncLocalStorage } from 'node:async_hooks'
import { existsSync, readFileSync, writeFileSync, writeSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { inspect, types } from 'node:util'
import { accident, isAssertion, seen } from './failures.mjs'
import { prepare } from './prepare.mjs'

const job = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const names = job.packages.map((each) => each.modules[0])
const report = { runtime: `node ${process.versions.node}`, packages: names.map(installed), tests: [] }
const running = new AsyncLocalStorage()
const runs = []
const ended = []
let marks = []
let latest
let unfinished = 0

const say = (text) => writeSync(1, `${text}\n`)

function installed(name) {
  const folders = createRequire(job.proof).resolve.paths(name) ?? []
  const manifest = folders.map((folder) => join(folder, name, 'package.json')).find(existsSync)
  const found = manifest && JSON.parse(readFileSync(manifest, 'utf8'))
  return found ? { name: found.name ?? name, version: found.version } : null
}

const current = () => running.getStore() ?? latest

// Only for the running test, since others may share the check.
function noteFlaw(number, flaw, value) {
  const run = current()
  if (flaw && run?.marks.delete(marks[number])) run.marks.add({ ...marks[number], flaw: marks[number].flaw ?? flaw })
  return value
}

globalThis.__apiproof = {
  ran(number) {
    const run = current()
    if (!run) return
    run.marks.add(marks[number])
    if (marks[number].mustHold) run.open.push(marks[number])
    run['flaw' in marks[number] ? 'check' : 'step'] = marks[number]
  },
  held(number, value) {
    const open = current()?.open ?? []
    if (open.includes(marks[number])) open.splice(open.indexOf(marks[number]), 1)
    return value
  },
  saw: (number, value) => noteFlaw(number, types.isPromise(value) && 'unawaited', value),
  sawAll: (number, value) => noteFlaw(number, Array.isArray(value) && !value.length && 'empty', value),
  watch(body) {
    if (typeof body !== 'function') return body
    const watched = function (context, ...rest) {
      const parent = running.getStore()
      latest = { name: context.name, marks: new Set(), open: [], inherited: parent?.marks }
      runs.push(latest)
      say(`\n## ${context.name}`)
      return running.run(latest, () => body.call(this, context, ...rest))
    }
    // node:test passes `done` by the function's length, and names a nameless test after it.
    return Object.defineProperties(watched, { length: { value: body.length }, name: { value: body.name } })
  },
}

// node:test passes a test whose assertion fails after it has returned.
function noteStray(error) {
  const run = running.getStore()
  if (run && isAssertion(error)) run.stray ??= { cause: error, failureType: 'unhandledRejection' }
}

function runOf(name) {
  const place = runs.findIndex((run) => run.name === name)
  return place < 0 ? { marks: new Set(), open: [] } : runs.splice(place, 1)[0]
}

function outcomeOf({ name, skip, todo, details, run, group }) {
  const used = [...run.marks, ...(run.inherited ?? [])].some((mark) => mark.uses)
  const test = { claim: name, group, used }
  if (skip || todo) return { ...test, outcome: 'skipped', detail: [skip, todo].find((it) => typeof it === 'string') }
  const flaws = [...run.marks].filter((mark) => 'flaw' in mark).map((mark) => mark.flaw)
  const failure = details.error ?? run.stray
  // An assertion that began and never returned has thrown, into a server perhaps.
  const [hidden] = [...run.marks].some((mark) => mark.expects) ? [] : run.open
  if (!failure && hidden) return { ...test, outcome: 'hidden', detail: `line ${hidden.line}` }
  if (!failure) return { ...test, outcome: 'passed', flaws }
  const error = failure.cause ?? failure
  const detail = seen(error, inspect)
  say(`\n## ${name}\n${run.step ? `line ${run.step.line}: ` : ''}${detail.slice(0, 4000)}`)
  const isTheTests = ['testCodeFailure', 'uncaughtException', 'unhandledRejection'].includes(failure.failureType)
  const outcome = isTheTests ? (accident(error, run.step, names) ?? 'failed') : 'slip'
  const atCheck = run.check && run.check.line === run.step?.line
  return { ...test, outcome, detail, flaws: [atCheck ? run.check.flaw : null] }
}

export default async function* reporter(events) {
  let depth = 0
  const suites = []
  for await (const { type, data } of events) {
    if (type === 'test:enqueue') unfinished += 1
    if (type === 'test:start') suites[data.nesting] = data.name
    if (type !== 'test:pass' && type !== 'test:fail') continue
    unfinished -= 1
    // A parent's result comes straight after its subtests', and only they are claims.
    const isParent = data.nesting < depth || data.details.type === 'suite'
    const failedItself = data.details.error && data.details.error.failureType !== 'subtestsFailed'
    if (!isParent || (failedItself && data.details.type !== 'suite')) {
      ended.push({ ...data, run: runOf(data.name), group: suites.slice(0, data.nesting).join(' ') })
    }
    depth = data.nesting
  }
  report.finished = true
}

function stop(problem) {
  report.problem = problem
  process.exit()
}

// A server that a failed test left open would keep Node running after the last result.
function endWhenIdle() {
  let idle = 0
  const look = () => {
    idle = unfinished === 0 ? idle + 1 : 0
    if (idle < 4) return
    report.finished = true
    process.exit()
  }
  setInterval(look, 250).unref()
}

async function start() {
  const prepared = prepare(job.proof, readFileSync(job.proof, 'utf8'), names)
  if (prepared.problem) stop(prepared.problem)
  marks = prepared.marks
  process.on('unhandledRejection', noteStray).on('uncaughtException', noteStray)
  const path = join(dirname(job.proof), prepared.isModule ? 'run.mjs' : 'run.cjs')
  writeFileSync(path, prepared.code)
  try {
    await import(pathToFileURL(path))
    endWhenIdle()
  } catch (error) {
    say(`${error?.name}: ${error?.message}`)
    stop(`the proof could not be loaded: ${seen(error, inspect)}`)
  }
}

process.on('exit', () => {
  if (runs.length && !report.finished) report.problem ??= 'the proof ended the process before its tests were done'
  report.tests = ended.map(outcomeOf)
  writeFileSync(job.report, JSON.stringify(report))
})
if (report.packages.every(Boolean)) start()
