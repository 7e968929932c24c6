const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const pino = require('pino');

const file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'pino-')), 'logs', 'errors.log');
const all = [];
const logger = pino({ level: 'debug', serializers: { err: pino.stdSerializers.errWithCause } }, pino.multistream([
  { level: 'debug', stream: { write: (line) => all.push(line) } },
  { level: 'error', stream: pino.destination({ dest: file, sync: true, mkdir: true }) },
]));
logger.debug('starting');
logger.error({ err: new Error('save failed', { cause: new Error('disk full') }) }, 'oops');
assert.equal(all.length, 2);
assert.equal(JSON.parse(fs.readFileSync(file, 'utf8')).err.cause.message, 'disk full');
assert.ok(logger.isLevelEnabled('debug'));
