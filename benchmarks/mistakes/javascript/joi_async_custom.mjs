import assert from 'node:assert/strict';
import Joi from 'joi';

const schema = Joi.object({
  name: Joi.string().alphanum().min(3)
    .custom((value, helpers) => (value === 'admin' ? helpers.error('name.reserved') : value))
    .external(async (value) => value.toLowerCase())
    .messages({ 'name.reserved': '{{#label}} is reserved' }),
  email: Joi.string().email({ tlds: { allow: false } }),
  phone: Joi.string().pattern(/^\d+$/),
}).xor('email', 'phone').prefs({ errors: { wrap: { label: false } } });

assert.equal((await schema.validateAsync({ name: 'Ada', phone: '123' })).name, 'ada');
await assert.rejects(schema.validateAsync({ name: 'admin', phone: '1' }), /name is reserved/);
