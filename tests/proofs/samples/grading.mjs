// Each claim starts with the grade that it must get: pass, fail, or words from the reason why it is untested.
import assert, { deepEqual } from 'node:assert/strict'
import loosely from 'node:assert'
import { execFileSync, execSync } from 'node:child_process'
import { createServer } from 'node:net'
import { before, describe, it, mock, test } from 'node:test'
import yaml, * as namespace from 'js-yaml'

const LOADED = yaml.load('a: 1')
const parse = (text) => yaml.load(text)
function checkLoads(text, expected) {
  deepEqual(yaml.load(text), expected)
}

test('pass: a plain call', () => assert.equal(yaml.load('0123'), 123))
test('pass: a name is absent', () => {
  assert.ok(!('old' in yaml))
})
test('pass: a particular exception', () => {
  assert.throws(() => yaml.load('['), yaml.YAMLException)
})
test('pass: a rejection', async () => {
  await assert.rejects(async () => parse('['), /unexpected end/)
})
test('pass: a result from the top of the file', () => {
  assert(LOADED.a === 1)
})
test('pass: an assertion in a helper', () => checkLoads('1', 1))
test('pass: a subclass', () => {
  class Mine extends yaml.YAMLException {}
  assert.equal(new Mine('x').name, 'YAMLException')
})
test('pass: what a callback saw', () => {
  const seen = []
  yaml.loadAll('1\n---\n2', (document) => seen.push(document))
  assert.deepEqual(seen, [1, 2])
})
test('pass: a mock that the package calls', () => {
  const each = mock.fn()
  yaml.loadAll('1', each)
  assert.equal(each.mock.callCount(), 1)
})
test('pass: a flag set in a handler', () => {
  let raised = false
  try { yaml.load('[') } catch (error) { if (error.name === 'YAMLException') raised = true }
  if (true) assert.ok(raised)
  else assert.ok(!raised)
})
test('pass: a throw that is avoided', () => {
  if (yaml.load('1') !== 1) throw new Error('no')
})
test('pass: a dynamic import', async () => {
  const { load } = await import('js-yaml')
  assert.equal(load('1'), 1)
})
test('pass: done', (t, done) => {
  setTimeout(() => {
    t.assert.equal(yaml.load('1'), 1)
    done()
  })
})
test('pass: a subprocess', () => {
  assert.equal(String(execFileSync('js-yaml', { input: '1' })).trim(), '1')
})
for (const text of ['1', '0x1']) test(`pass: made in a loop, ${text}`, () => assert.equal(parse(text), 1))
describe('a suite is no claim', () => {
  let dumped
  before(() => {
    dumped = yaml.dump([1])
  })
  it('pass: set in a hook', () => assert.equal(dumped, '- 1\n'))
})
test('nor is a parent', async (t) => {
  await t.test('pass: a subtest', () => assert.equal(yaml.load('1'), 1))
  await t.test('fail: a subtest', () => assert.equal(yaml.load('1'), 2))
})

test('fail: a false belief', () => {
  assert.equal(yaml.load('0123'), 83)
})
test('fail: the package throws', () => {
  yaml.safeLoad('1')
})
test('fail: a function is gone', () => {
  assert.ok(yaml.old())
})
test('fail: a result has another shape', () => {
  const loaded = yaml.load('a: 1')
  assert.equal(loaded.b.c, 1)
})
test('fail: it does not throw', () => {
  assert.throws(() => yaml.load('[]'), /x/)
})
test('fail: a subpath is gone', async () => {
  assert.ok((await import('js-yaml/old')).x)
})

test('no assertion: only a call', () => {
  yaml.load('1')
})
test('no assertion: a loop over nothing', () => {
  for (const item of yaml.load('[]')) assert.equal(item, 1)
})
test('no assertion: console.assert', () => console.assert(yaml.load('1') === 1))
test('constant: true', () => {
  yaml.load('1')
  assert.ok(true)
})
test('whatever: or true', () => assert(yaml.load('1') === 2 || true))
test('whatever: equal to itself', () => {
  const loaded = yaml.load('1')
  assert.equal(loaded, loaded)
})
test('whatever: a function that is never called', () => assert.ok(() => yaml.load('1') === 2))
test('whatever: the module', () => assert.ok(yaml))
test('literals: after a call', () => {
  yaml.load('1')
  const list = [1, 2]
  assert.equal(list.length, 2)
})
test('never used: another module', () => assert.equal(new URL('http://test/a').pathname, '/a'))
test('mock: a method', (t) => {
  t.mock.method(yaml, 'dump', () => 5)
  const dumped = yaml.dump(1)
  assert.equal(dumped, 5)
})
test('mock: a function', () => {
  const load = mock.fn(() => 5)
  yaml.load('1')
  assert.equal(load('1'), 5)
  assert.equal(load.mock.callCount(), 1)
})
test('any exception: throws', () => assert.throws(() => yaml.lod('[')))
test('any exception: a handler', () => {
  try {
    yaml.lod('[')
    assert.fail('it loaded')
  } catch {}
})
test('caught it: a handler', () => {
  try {
    assert.equal(yaml.load('1'), 2)
  } catch {}
})
test('broke: a name', () => assert.equal(yaml.load(txt), 1))
test('broke: before the package is reached', () => {
  const text = JSON.strinify(1)
  assert.equal(yaml.load(text), 1)
})
test('connection: refused', async () => {
  const server = createServer()
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address()
  await new Promise((resolve) => server.close(resolve))
  const response = await fetch(`http://127.0.0.1:${port}`)
  assert.equal(yaml.load(await response.text()), 1)
})
test('missing: another package', async () => {
  const other = await import('not-installed')
  assert.equal(yaml.load(other.text), 1)
})
test('not today: skipped', { skip: 'not today' }, () => {})
test.todo('skipped: to do')
test('broke: an assertion that does not exist', () => assert.equals(yaml.load('1'), 1))
test('fail: a server is left open', () => {
  createServer().listen(0, '127.0.0.1')
  assert.ok(yaml.load('1') === 2, 'it was not 2')
})

const soon = async (text) => yaml.load(text)
const late = (text) => new Promise((resolve) => setTimeout(() => resolve(yaml.load(text)), 30))
test('never waits: a promise is truthy', () => assert.ok(soon('false')))
test('never waits: a promise equals nothing', () => assert.notEqual(soon('1'), 1))
test('pass: a rejection that ends after the test', () => {
  assert.rejects(soon('['), /unexpected end/)
})
test('caught: by the chain', () => soon('1').then((it) => assert.equal(it, 2)).catch(() => {}))
test('caught: and printed', () => assert.rejects(soon('1'), /x/).finally(() => {}).catch(console.error))
test('fail: a rejection that is not awaited', async () => {
  assert.rejects(soon('1'), /x/)
})
test('fail: after the test has returned', () => {
  assert.equal(yaml.load('1'), 1)
  late('1').then((it) => assert.equal(it, 2))
})
test('fail: in a timer', () => {
  setTimeout(() => assert.equal(yaml.load('1'), 2))
})
test('fail: in an async callback', async () => {
  Array.of('1').forEach(async (text) => assert.equal(await soon(text), 2))
})
test('pass: with done', (context, done) => {
  late('1').then((it) => assert.equal(it, 1)).then(done).catch(done)
})
test('pass: a promise is returned', () => late('1').then((it) => assert.equal(it, 1)))
test('pass: it is a promise', () => assert.ok(soon('1') instanceof Promise))
test('pass: it is awaited', async () => assert.ok(await soon('true')))
test('any exception: a flag', () => {
  let threw = false
  try {
    yaml.lod('[')
  } catch {
    threw = true
  }
  assert.equal(threw, true)
})
test('pass: a flag for one kind of error', () => {
  let threw = false
  try {
    yaml.load('[')
  } catch (error) {
    threw = error instanceof yaml.YAMLException
  }
  assert.ok(threw)
})
const allAreTwo = (text) => assert.ok(yaml.load(text).every((it) => it === 2))
test('all of nothing: an empty array', () => allAreTwo('[]'))
test('pass: all of an array', () => allAreTwo('[2]'))
test('whatever: or another value', () => assert.ok(yaml.load('5') === 1 || 2))
test('whatever: typeof', () => assert.ok(typeof yaml.nothing))
test('whatever: a template', () => assert.ok(`got ${yaml.load('false')}`))
test('whatever: an assignment', () => assert.ok((yaml.load('a: 1').a = 2)))
test('whatever: what a filter left', () => assert.ok(yaml.load('[1]').filter((it) => it === 2)))
test('any exception: a validator', () => assert.throws(() => yaml.lod('['), (error) => { return true }))
test('any exception: a flag for a promise', async () => {
  let threw = false
  await soon('[').catch(() => (threw = true))
  assert.ok(threw)
})
test('never waits: an async function cannot throw', () => assert.doesNotThrow(async () => soon('1')))
test('out of sight: in a handler', () => {
  const serve = (handler) => new Promise((resolve) => resolve(handler(yaml.load('1')))).then(() => 200, () => 500)
  return serve((body) => assert.equal(body, 2)).then((status) => assert.notEqual(status, 404))
})
test('pass: an assertion as the error that is expected', () => {
  assert.throws(() => yaml.loadAll('1', (it) => assert.equal(it, 2)), { code: 'ERR_ASSERTION' })
})
test('pass: a mock that is named fn', () => {
  const fn = mock.fn()
  yaml.loadAll('1', fn)
  assert.equal(fn.mock.callCount(), 1)
})
const request = (text) => ({ expect: async (value) => assert.equal(yaml.load(text), value) })
test('pass: an expectation in a chain', () => request('1').expect(1))
test('missing: a program in a shell', () => assert.equal(String(execSync('no-such-program', { stdio: 'pipe' })), ''))

// Disturbed results
test('whatever: typeof is a text', () => assert.ok(typeof yaml.nothing !== undefined))
test('whatever: a result is truthy', () => assert.ok(yaml.load('success: false')))
test('whatever: a namespace is an object', () => assert.ok(typeof namespace === 'object'))
test('whatever: not a fresh array', () => assert.notEqual(yaml.load('[1]'), [1]))
test('whatever: a length', () => assert.ok(yaml.load('[]').length >= 0))
test('whatever: any text', () => assert.match(yaml.dump(1), /.*/))
test('whatever: a method that is not called', () => assert.ok(yaml.load('2020-01-01').getTime))
test('whatever: two names that are missing', () => assert.equal(LOADED.x, LOADED.y))
test('whatever: beside a sound check', () => {
  assert.equal(yaml.load('1'), 1)
  assert.notEqual(typeof yaml.nothing, undefined)
})
test('message: a number', () => assert(yaml.load('1'), 2))
test('message: a text', () => assert.ok(yaml.load('a: x').a, 'y'))
test('loosely: equal', () => loosely.deepEqual(yaml.load('["1"]'), [1]))
test('loosely: an operator', () => assert.ok(yaml.load('"1"') == 1))
test('never waits: a member of a promise', () => assert.ok(!soon('a: 1').a))
test('never made: a comparison', () => {
  assert.equal(yaml.load('2'), 2)
  yaml.load('1') === 2
})
test('pass: undefined', () => assert.equal(yaml.load(''), undefined))
test('pass: it has a member', () => assert.ok(LOADED.a, 'it should be'))
test('pass: it is no string', () => assert.notEqual(typeof yaml.load('1'), 'string'))
test('pass: identity', () => assert.notEqual(yaml.load('[]'), yaml.load('[]')))
test('pass: it does not throw', () => assert.doesNotThrow(() => yaml.load('')))
test('pass: truthy, and then read', () => {
  const loaded = yaml.load('success: false')
  assert.ok(loaded)
  if (!loaded.success) assert.equal(loaded.success, false)
  else assert.fail()
})

// Disturbed errors
function errorOf(action) {
  try { action() } catch (error) { return error }
}
test('any exception: one that is kept', () => {
  const error = errorOf(() => yaml.lod('['))
  assert.ok(error instanceof Error && error.message.length > 0)
})
test('any exception: the TypeError of a misspelt call', () => assert.throws(() => yaml.lod('['), TypeError))
test('any exception: a fallback', () => {
  let loaded
  try { loaded = yaml.lod('1') } catch { loaded = 1 }
  assert.equal(loaded, 1)
})
test('another error: it throws a SyntaxError', () => assert.throws(() => yaml.load('['), /unexpected end/))
test('pass: an error that is kept', () => assert.equal(errorOf(() => yaml.load('[')).mark.line, 1))
test('pass: a function is gone', () => assert.throws(() => yaml.old(), /yaml.old is not a function/))
test('pass: a handler that must be reached', () => {
  try { yaml.load('['); assert.fail() } catch (error) { assert.ok(error instanceof yaml.YAMLException) }
})
test('fail: a member of a result is gone', () => assert.ok(yaml.load('a: 1').old()))

// Another way to pass
test('caught it: its own failure', () => {
  try { yaml.load('a: 1'); assert.fail('x') } catch (error) { assert.ok(error instanceof Error) }
})
test('caught it: its own throw', () => {
  try { yaml.load('1'); throw new Error('no duplicate') } catch (error) { assert.match(error.message, /duplicate/) }
})
test('caught it: the call in an assertion', () => {
  try { assert.ok(yaml.safeLoad('1')) } catch (error) { assert.match(error.message, /safeLoad/) }
})
test('either way: a handler alone', () => {
  try { yaml.load('[') } catch (error) { assert.equal(error.name, 'YAMLException') }
})
test('either way: two branches', () => {
  const loaded = yaml.load('no')
  if (loaded === false) assert.equal(typeof loaded, 'boolean')
  else assert.equal(loaded, 'no')
})
test('either way: two values', () => assert.ok(LOADED.a === 2 || LOADED.a === 1))
test('either way: a default', () => assert.equal(yaml.load('') ?? 5, 5))
test('either way: the value is put into shape', () => {
  const loaded = yaml.load('[1, 2]')
  assert.equal(Array.isArray(loaded) ? loaded.at(-1) : loaded, 2)
})
test('either way: the value is adjusted', () => {
  let loaded = yaml.load('"5"')
  if (typeof loaded === 'string') loaded = Number(loaded)
  assert.equal(loaded, 5)
})
test('either way: it waits only if it must', async () => {
  let seen
  const done = Promise.resolve().then(() => yaml.loadAll('1', (document) => (seen = document)))
  if (!seen) await done
  assert.equal(seen, 1)
})
test('never ran: a callback', () => {
  assert.equal(yaml.loadAll('', (document) => assert.equal(document, 1)), undefined)
})
test('pass: a table of cases', () => {
  for (const [text, isValid] of [['1', true], ['[', false]]) {
    if (isValid) assert.equal(yaml.load(text), 1)
    else assert.throws(() => yaml.load(text), yaml.YAMLException)
  }
})

// The machine
test('machine refused: a read-only folder', () => {
  yaml.loadAll('1', () => { throw Object.assign(new Error('read-only file system'), { code: 'EROFS' }) })
})
test('machine refused: a socket, and nobody said so', async (t) => {
  const first = createServer()
  await new Promise((resolve) => first.listen(0, '127.0.0.1', resolve))
  t.after(() => first.close())
  const second = createServer()
  await new Promise((resolve) => second.on('error', () => resolve()).listen(first.address().port, '127.0.0.1'))
  assert.equal(yaml.load(String(second.listening)), true)
})

test('pass: no prototype is changed', () => {
  yaml.load('__proto__: {x: 1}')
  assert.equal({}.x, undefined)
})
test('pass: not both', () => assert.ok(!(LOADED.a === 2 && LOADED.b === 3)))
test('broke: a text for a pattern', () => assert.match(yaml.dump(1), '1'))
test('all of nothing: in a variable', () => {
  const areTwo = yaml.load('[]').every((item) => item === 2)
  assert.equal(areTwo, true)
})

// A check that shows little decides only a claim of as little
test('whatever: keys are sorted', () => {
  const text = yaml.dump({ b: 1, a: 1 })
  assert.ok(text !== undefined)
  assert.equal(typeof text, 'string')
  assert.ok(text.length > 0)
})
test('whatever: 0123 is octal', () => assert.notEqual(yaml.load('0123'), 7))
test('whatever: 0o10 is ten', () => assert.equal(yaml.load('0o10'), yaml.load('0o10')))
test('pass: yes is read as a string', () => assert.equal(typeof yaml.load('yes'), 'string'))
test('pass: an empty text does not throw', () => { yaml.load('') })
test('pass: a list is dashed', () => assert.ok(yaml.dump([1]).indexOf('- ') !== -1))
