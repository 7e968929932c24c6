import assert from 'node:assert/strict';
import pino from 'pino';

const lines = [];
const logger = pino({
  level: 'info', base: { service: 'shop' }, timestamp: pino.stdTimeFunctions.isoTime,
  redact: { paths: ['user.email'], censor: '***' },
  formatters: { level: (label) => ({ level: label }) },
}, { write: (line) => lines.push(JSON.parse(line)) });
const child = logger.child({ requestId: 'r1' }, { msgPrefix: '[http] ' });
child.debug('hidden');
child.info({ user: { email: 'a@example.com' } }, 'hello %s', 'Ada');
assert.equal(lines.length, 1);
assert.equal(lines[0].user.email, '***');
assert.equal(lines[0].msg, '[http] hello Ada');
