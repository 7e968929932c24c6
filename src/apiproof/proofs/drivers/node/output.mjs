import { writeSync } from 'node:fs'

const STDOUT = 1

// Unbuffered, so that it also works while the process is exiting.
export function print(text) {
  writeSync(STDOUT, `${text}\n`)
}
