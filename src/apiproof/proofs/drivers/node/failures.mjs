// Tells a test that found its claim false from one that merely broke.
const NO_ANSWER = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|UND_ERR_CONNECT|.*CERT)/

export const isAssertion = (error) => error?.code === 'ERR_ASSERTION' || error?.name === 'AssertionError'

// `slip`, `unreachable` or `absent` if the error says nothing about the claim. `step` is the last one that began.
export function accident(error, step, packages) {
  // assert.throws wraps an error that it did not expect.
  const thrown = isAssertion(error) ? (['throws', 'rejects'].includes(error.operator) ? error.actual : undefined) : error
  if (!thrown) return undefined
  const causes = causesOf(thrown)
  if (causes.some((cause) => NO_ANSWER.test(cause.code))) return 'unreachable'
  if (causes.some((cause) => isAbsent(cause, packages))) return 'absent'
  const frames = String(thrown.stack).split('\n').filter((line) => /^\s+at /.test(line))
  if (thrown.name === 'ReferenceError' && !frames[0]?.includes('node_modules')) return 'slip'
  if (isOwnMistake(thrown) && !frames.some((frame) => frame.includes('node_modules'))) return 'slip'
  const isEngines = ['TypeError', 'SyntaxError', 'RangeError'].includes(thrown.name) || thrown.syscall
  const involvesPackage = !packages.length || step?.uses || frames.some((frame) => frame.includes('node_modules'))
  return thrown === error && isEngines && !involvesPackage ? 'slip' : undefined
}

function isOwnMistake(error) {
  if (error.code === 'ENOENT') return !String(error.path).startsWith(process.env.TMPDIR)
  return /^(Assignment to constant|(\w+\.)?(assert|JSON|Object|Array|fs|path)\.\w+ is not a function)/.test(error.message)
}

function causesOf(error) {
  const found = new Set([error])
  for (const each of found) {
    const more = [each.cause, each.error, ...(Array.isArray(each.errors) ? each.errors : [])]
    for (const cause of found.size < 50 ? more : []) if (cause instanceof Object) found.add(cause)
  }
  return [...found]
}

// Another package, or a program, that the test needs.
function isAbsent(error, packages) {
  if (error.code === 'ENOENT') return String(error.syscall).startsWith('spawn')
  if ((error.status ?? error.code) === 127) return /^Command failed/.test(error.message)
  const missing = /MODULE_NOT_FOUND$/.test(error.code) && /'([^']+)'/.exec(error.message)?.[1]
  return Boolean(missing) && !packages.some((name) => `/${missing}/`.includes(`/${name}/`))
}

export function seen(error, inspect) {
  if (!(error instanceof Object)) return String(error)
  if (!isAssertion(error)) return `${error.name}: ${error.message}`
  const show = (value) => inspect(value, { breakLength: Infinity, depth: 4 })
  if (/equal|match|^==$/i.test(error.operator)) {
    const negation = /^(not|doesNot)/.test(error.operator) ? 'not ' : ''
    const own = error.generatedMessage ? '' : `${error.message.split('\n')[0]}: `
    return `${own}expected ${negation}${show(error.expected)}, got ${show(error.actual)}`
  }
  if (!(error.actual instanceof Error)) return error.message
  return `threw ${error.actual.name}: ${error.actual.message}`
}
