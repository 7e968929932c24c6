// Tells what the machine refused from what the package did.
import { isAssertion, oneLine, withCauses } from './failures.mjs'

const REFUSAL_CODE = /\b(EROFS|EACCES|EPERM|ENOSPC|EDQUOT|EMFILE|EADDRINUSE|EADDRNOTAVAIL|ERR_ACCESS_DENIED)\b/
const REFUSAL_TEXT = /Read-only file system|Operation not permitted|Permission denied|readonly database/

// A package may swallow a refusal and then behave oddly. Node sets `syscall` on every such error.
export function watchSystemErrors(listener) {
  Object.defineProperty(Error.prototype, 'syscall', {
    configurable: true,
    set(value) {
      Object.defineProperty(this, 'syscall', { value, configurable: true, enumerable: true, writable: true })
      listener(this)
    },
  })
}

// The refusal in an error, in its causes, in what a failed assertion saw, or in the result of a program.
export function refusalIn(value) {
  if (isAssertion(value)) return isRefusal(oneLine(value.expected)) ? undefined : refusalIn(value.actual)
  if (typeof value === 'string') return isRefusal(value) ? value : undefined
  if (!(value instanceof Object)) return undefined
  return withCauses(value).find((cause) => isRefusal(oneLine([cause.code, cause.message, String(cause.stderr)])))
}

function isRefusal(text) {
  return REFUSAL_CODE.test(text) || REFUSAL_TEXT.test(text)
}
