// Runs a JavaScript or TypeScript proof, and reports what each test did.
// Node loads this file both as the program and, for its default export, as the test reporter.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { summary } from './failures.mjs'
import { print } from './output.mjs'
import { prepare } from './prepare.mjs'
import { watchSystemErrors } from './refusals.mjs'
import { resultOf } from './results.mjs'
import { Tracker } from './tracker.mjs'

const IDLE_POLL_MS = 250
const IDLE_POLLS_BEFORE_EXIT = 4

const job = JSON.parse(readFileSync(process.argv[2], 'utf8')) // a NodeJob of `proofs/commands.py`
const report = { runtime: `node ${process.versions.node}`, packages: job.packages.map(installedPackage), tests: [] }
const tracker = new Tracker()
const endedTests = []
let pendingTests = 0
let hasFinished = false

function installedPackage(name) {
  for (const folder of createRequire(job.proof).resolve.paths(name) ?? []) {
    const path = join(folder, name, 'package.json')
    if (!existsSync(path)) continue
    const manifest = JSON.parse(readFileSync(path, 'utf8'))
    if (!manifest) return null
    return { name: manifest.name ?? name, version: manifest.version }
  }
  return null
}

export default async function* reporter(events) {
  const nameByNesting = []
  let lastNesting = 0
  for await (const { type, data: event } of events) {
    if (type === 'test:enqueue') {
      pendingTests += 1
    } else if (type === 'test:start') {
      nameByNesting[event.nesting] = event.name
    } else if (type === 'test:pass' || type === 'test:fail') {
      pendingTests -= 1
      if (isClaim(event, lastNesting)) {
        const group = nameByNesting.slice(0, event.nesting).join(' ')
        endedTests.push({ event, trace: tracker.take(event.name), group })
      }
      lastNesting = event.nesting
    }
  }
  hasFinished = true
}

// A suite is no claim, and nor is the parent of subtests, unless it failed by itself.
function isClaim({ nesting, details }, lastNesting) {
  if (details.type === 'suite') return false
  const isParent = nesting < lastNesting // a parent's result comes straight after its subtests'
  const failedByItself = Boolean(details.error) && details.error.failureType !== 'subtestsFailed'
  return !isParent || failedByItself
}

async function runProof() {
  const prepared = prepare(job.proof, readFileSync(job.proof, 'utf8'), job.packages)
  if (prepared.problem) exitWithProblem(prepared.problem)
  tracker.follow(prepared.marks, prepared.usage)
  watchSystemErrors((error) => tracker.noteSystemError(error))
  process.on('unhandledRejection', (error) => tracker.noteUncaught(error))
  process.on('uncaughtException', (error) => tracker.noteUncaught(error))
  const path = join(dirname(job.proof), prepared.isModule ? 'run.mjs' : 'run.cjs')
  writeFileSync(path, prepared.code)
  try {
    await import(pathToFileURL(path))
    exitWhenIdle()
  } catch (error) {
    print(tracker.asWritten(`${error?.name}: ${error?.message}`))
    exitWithProblem(`the proof could not be loaded: ${tracker.asWritten(summary(error))}`)
  }
}

function exitWithProblem(problem) {
  report.problem = problem
  process.exit()
}

// A server that a failed test left open would keep Node running after the last result.
function exitWhenIdle() {
  let idlePolls = 0
  const timer = setInterval(() => {
    idlePolls = pendingTests === 0 ? idlePolls + 1 : 0
    if (idlePolls >= IDLE_POLLS_BEFORE_EXIT) {
      hasFinished = true
      process.exit()
    }
  }, IDLE_POLL_MS)
  timer.unref()
}

function writeReport() {
  if (tracker.hasUnreportedTests && !hasFinished) {
    report.problem ??= 'the proof ended the process before its tests were done'
  }
  report.tests = endedTests.map((test) => resultOf(test, tracker, job.packages))
  writeFileSync(job.report, JSON.stringify(report))
}

globalThis.__apiproof = tracker
process.on('exit', writeReport)
if (report.packages.every(Boolean)) runProof()
