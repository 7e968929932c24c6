// Answers the questions of probing.py, a line for each. It is copied to where Node finds one side's packages.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)
const exit = process.exit.bind(process)
const PRESENT = { state: 'present' }
const UNKNOWN = { state: 'unknown' }
const FAULT_OF_THE_MACHINE = /^E(?:NOMEM|ACCES|MFILE|CONN|NOTFOUND|ADDR|NOSPC)/
// What fails whichever tool loads it: a package that is not there, or one that misses something in another.
const BEYOND_ANY_TOOL =
  /^TypeError(?! \[)|Cannot find (?:package|module) '(?:@[^/']+\/)?[^./'][^/']*'|does not provide an export named/
const attempts = new Map()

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
  return reply
}

function failure(error, { has_tool }) {
  const text = String(error).split('\n')[0].replace(/ (?:imported from|in) \/.*/, '')
  if (FAULT_OF_THE_MACHINE.test(error.code) || (has_tool && !BEYOND_ANY_TOOL.test(text))) {
    return { ...UNKNOWN, error: text }
  }
  const frame = String(error.stack).match(/.*\/node_modules\/([^\n:]+:\d+)/)
  return { state: 'broken', error: text.replace(/\/[^']*\/node_modules\//g, ''), place: frame?.[1] ?? '' }
}

function follow(start, { names, usage }) {
  let value = start
  for (const [depth, name] of names.entries()) {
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

function namesOf(value) {
  return Object.keys(Object(value))
}

function differsInBrowsers(specifier) {
  const name = specifier.match(/^(?:@[^/]+\/)?[^/]+/)[0]
  const manifest = require.resolve.paths(name).map((folder) => `${folder}/${name}/package.json`).find(existsSync)
  return Boolean(manifest) && /"(?:browser|react-native)"\s*:/.test(readFileSync(manifest, 'utf8'))
}

const [questionsFile, repliesFile] = process.argv.splice(2)
writeFileSync(repliesFile, '')
for (const question of JSON.parse(readFileSync(questionsFile, 'utf8'))) {
  const reply = await replyTo(question).catch(() => UNKNOWN)
  appendFileSync(repliesFile, `${JSON.stringify(reply)}\n`)
}
exit(0)
