const assert = require('node:assert/strict');
const { Writable } = require('node:stream');
const { createLogger, format, transports } = require('winston');

const lines = [];
const stream = new Writable({ write(chunk, _encoding, done) { lines.push(JSON.parse(chunk)); done(); } });
const logger = createLogger({
  level: 'info', defaultMeta: { service: 'shop' },
  format: format.combine(format.timestamp(), format.errors({ stack: true }), format.json()),
  transports: [new transports.Stream({ stream })],
});
logger.child({ requestId: 'r1' }).info('paid', { amount: 5 });
logger.error(new Error('boom'));
setImmediate(() => {
  assert.equal(lines[0].requestId, 'r1');
  assert.match(lines[1].stack, /boom/);
});
