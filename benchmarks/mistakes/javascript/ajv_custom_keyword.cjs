const assert = require('node:assert/strict');
const Ajv2020 = require('ajv/dist/2020');

const ajv = new Ajv2020({ strict: true });
ajv.addKeyword({ keyword: 'even', type: 'number', schemaType: 'boolean', validate: (even, n) => (n % 2 === 0) === even });
ajv.addFormat('sku', /^[A-Z]{2}-\d+$/);
ajv.addSchema({
  type: 'array', minItems: 2, items: false,
  prefixItems: [{ type: 'string', format: 'sku' }, { type: 'number', even: true }],
}, 'line');
const validate = ajv.getSchema('line');
assert.ok(validate(['AB-1', 4]));
assert.equal(validate(['AB-1', 3]), false);
assert.equal(validate.errors[0].keyword, 'even');
