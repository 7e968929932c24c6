import assert from 'node:assert/strict';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';

const ajv = new Ajv({ allErrors: true, useDefaults: true, coerceTypes: true, removeAdditional: true });
addFormats(ajv);
const validate = ajv.compile({
  type: 'object',
  properties: { email: { type: 'string', format: 'email' }, age: { type: 'integer', minimum: 0 }, role: { type: 'string', default: 'user' } },
  required: ['email'],
  additionalProperties: false,
});
const user = { email: 'ada@example.com', age: '36', extra: 1 };
assert.ok(validate(user));
assert.deepEqual(user, { email: 'ada@example.com', age: 36, role: 'user' });
assert.equal(validate({ email: 'x', age: -1 }), false);
assert.match(ajv.errorsText(validate.errors, { dataVar: 'user' }), /user\/age must be >= 0/);
