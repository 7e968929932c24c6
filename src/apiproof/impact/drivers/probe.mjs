// Answers the questions of probing.py, a line for each. It is copied to where Node finds one side's packages.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { types } from 'node:util'

const require = createRequire(import.meta.url)
const exit = process.exit.bind(process)
const PRESENT = { state: 'present' }
const UNKNOWN = { state: 'unknown' }
const FAULT_OF_THE_MACHINE = /^E(?:NOMEM|ACCES|MFILE|CONN|NOTFOUND|ADDR|NOSPC)/
// What fails whichever tool loads it: a package that is not there, or one that misses something in another.
const BEYOND_ANY_TOOL =
  /^TypeError(?! \[)|Cannot find (?:package|module) '(?:@[^/']+\/)?[^./'][^/']*'|does not provide an export named/
// A tool may find a file by a shorter or another name for the project's code. A package's own imports get no such help.
const FILE_IS_GONE = /Cannot find module '(?:[^./'][^']*|[^']*\.[cm]?js)'|Package subpath .* is not defined by "exports"/
const attempts = new Map()
const instances = new Map()

async function attempt(specifier, loader) {
  const key = `${loader} ${specifier}`
  if (!attempts.has(key)) {
    try {
      attempts.set(key, { value: loader === 'require' ? require(specifier) : await load(specifier) })
    } catch (error) {
      attempts.set(key, { error: error ?? new Error('it throws') })
    }
  }
  return attempts.get(key)
}

function load(specifier) {
  return specifier.endsWith('.json') ? { default: require(specifier) } : import(specifier)
}

// What the code may get. A tool may compile an import to a require, and may make up a default export.
async function outcomes({ module, loader, has_tool }) {
  const own = await attempt(module, loader === 'require' ? 'require' : 'import')
  if (!has_tool || (loader === 'require' && !own.error)) return [own]
  if (loader === 'require') return [own, await attempt(module, 'import')]
  const required = await attempt(module, 'require')
  const all = [own, required]
  if (!required.error && !required.value?.__esModule) all.push({ value: { default: required.value } })
  return all
}

async function replyTo(question) {
  const all = await outcomes(question)
  const loaded = all.filter((outcome) => !outcome.error)
  const replies = loaded.map((outcome) => follow(outcome.value, question))
  const reply = replies.find(({ state }) => state !== 'missing') ?? replies[0] ?? failure(all[0].error, question)
  if (reply !== PRESENT && question.has_tool && differsInBrowsers(question.module)) return UNKNOWN
  if (reply === PRESENT && !question.names.length && !question.usage && (await isRequiredAsEsm(question))) {
    return { ...PRESENT, warning: 'is now only an ES module, which Jest and Node before 20.19 cannot require.' }
  }
  return reply
}

async function isRequiredAsEsm({ module, loader, has_tool }) {
  if (loader !== 'require' && !has_tool) return false
  return types.isModuleNamespaceObject((await attempt(module, 'require')).value)
}

function failure(error, { has_tool }) {
  const text = String(error).split('\n')[0].replace(/ (?:imported from|in) \/.*/, '')
  const isBeyondAnyTool = BEYOND_ANY_TOOL.test(text) || (FILE_IS_GONE.test(text) && isImportOfAPackage(error))
  if (FAULT_OF_THE_MACHINE.test(error.code) || (has_tool && !isBeyondAnyTool)) {
    return { ...UNKNOWN, error: text }
  }
  const frame = String(error.stack).match(/.*\/node_modules\/([^\n:]+:\d+)/)
  return { state: 'broken', error: text.replace(/\/[^']*\/node_modules\//g, ''), place: frame?.[1] ?? '' }
}

// The import that failed stands in an installed package, and is not the one that this file made.
function isImportOfAPackage(error) {
  const importer = error.requireStack?.[0] ?? String(error).match(/imported from (.*)/)?.[1]
  if (importer) return importer.includes('/node_modules/')
  return /^ +at .*\/node_modules\//m.test(error.stack)
}

function follow(start, { names, usage }) {
  let value = start
  for (const [depth, name] of names.entries()) {
    if (name === '()' || name === 'new()') return followInstance(value, name, names[depth + 1], depth + 1)
    const isDeclared = !usage && name in Object(value)
    if (value?.[name] === undefined && !isDeclared) return { state: 'missing', depth, others: namesOf(value) }
    value = value[name]
    if (value === null || value === undefined) return usage ? UNKNOWN : PRESENT
  }
  const unfit = { state: 'missing', depth: names.length, others: namesOf(value) }
  if ((usage === 'called' || usage === 'constructed') && typeof value !== 'function') {
    return { ...unfit, error: `is not a ${usage === 'called' ? 'function' : 'constructor'}` }
  }
  if (usage === 'called' && /^class\b/.test(Function.prototype.toString.call(value))) {
    return { ...unfit, others: [], error: 'is a class, and needs new' }
  }
  return PRESENT
}

// A class is only constructed if its prototype cannot tell. If that throws, its text may.
function followInstance(maker, making, method, depth) {
  if (making === 'new()' && method in Object(maker.prototype)) return PRESENT
  if (!instances.has(maker)) instances.set(maker, make(maker, making))
  const instance = instances.get(maker)
  if (instance?.[method] !== undefined) return PRESENT
  if (typeof instance?.then === 'function' || (making === 'new()' && mayAssign(maker, method))) return UNKNOWN
  if (!instance && making === '()') return UNKNOWN
  return { state: 'missing', depth, others: namesOf(instance ?? maker.prototype) }
}

function make(maker, making) {
  try {
    const instance = making === '()' ? maker() : new maker()
    if (instance instanceof Promise) instance.catch(() => {})
    return instance
  } catch {
    return undefined
  }
}

function mayAssign(cls, method) {
  for (let base = cls; typeof base === 'function' && base !== Function.prototype; base = Object.getPrototypeOf(base)) {
    const text = Function.prototype.toString.call(base)
    if (text.includes(`.${method}`) || /Proxy\(|Object\.assign\(this|this\[/.test(text)) return true
  }
  return false
}

function namesOf(value) {
  const inherited = Object.getOwnPropertyNames(Object.getPrototypeOf(Object(value)) ?? {})
  return [...Object.keys(Object(value)), ...inherited.filter((name) => !(name in Function.prototype))]
}

function differsInBrowsers(specifier) {
  const name = specifier.match(/^(?:@[^/]+\/)?[^/]+/)[0]
  const manifest = require.resolve.paths(name).map((folder) => `${folder}/${name}/package.json`).find(existsSync)
  return Boolean(manifest) && /"(?:browser|react-native)"\s*:/.test(readFileSync(manifest, 'utf8'))
}

Error.stackTraceLimit = 50 // Node's own frames would fill the usual ten
const [questionsFile, repliesFile] = process.argv.splice(2)
writeFileSync(repliesFile, '')
for (const question of JSON.parse(readFileSync(questionsFile, 'utf8'))) {
  const reply = await replyTo(question).catch(() => UNKNOWN)
  appendFileSync(repliesFile, `${JSON.stringify(reply)}\n`)
}
exit(0)
