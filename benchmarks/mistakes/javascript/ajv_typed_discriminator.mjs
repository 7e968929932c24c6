import assert from 'node:assert/strict';
import Ajv from 'ajv';

const validate = new Ajv({ discriminator: true, verbose: true }).compile({
  type: 'object', required: ['kind'], discriminator: { propertyName: 'kind' },
  oneOf: [
    { properties: { kind: { const: 'circle' }, radius: { type: 'number' } }, required: ['radius'] },
    { properties: { kind: { const: 'square' }, side: { type: 'number' } }, required: ['side'] },
  ],
});
assert.ok(validate({ kind: 'circle', radius: 2 }));
assert.equal(validate({ kind: 'square' }), false);
assert.equal(validate.errors[0].params.missingProperty, 'side');
