import assert from 'node:assert/strict';
import pino from 'pino';

const lines = [];
let sequence = 0;
const logger = pino({
  customLevels: { audit: 35 }, messageKey: 'message', nestedKey: 'payload', timestamp: false,
  mixin: () => ({ sequence: ++sequence }),
}, { write: (line) => lines.push(JSON.parse(line)) });
logger.level = 'audit';
logger.setBindings({ tenant: 'acme' });
logger.info('hidden');
logger.audit({ action: 'export' }, 'recorded');
assert.equal(lines.length, 1);
assert.equal(lines[0].payload.action, 'export');
assert.equal(logger.bindings().tenant, 'acme');
