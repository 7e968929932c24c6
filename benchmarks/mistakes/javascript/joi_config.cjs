const assert = require('node:assert/strict');
const Joi = require('joi');

const schema = Joi.object({
  env: Joi.string().valid('dev', 'prod').default('dev'),
  port: Joi.number().port().required(),
  url: Joi.string().uri({ scheme: ['https'] }).when('env', { is: 'prod', then: Joi.required() }),
}).rename('PORT', 'port');
const { value, error } = schema.validate({ PORT: '8080', other: 1 }, { stripUnknown: true });
assert.equal(error, undefined);
assert.deepEqual(value, { env: 'dev', port: 8080 });
const bad = schema.validate({ env: 'prod', port: 99999 }, { abortEarly: false });
assert.equal(bad.error.details.length, 2);
