import assert from 'node:assert/strict';
import * as yup from 'yup';

const schema = yup.object({
  email: yup.string().trim().lowercase().email().required(),
  business: yup.boolean().default(false),
  company: yup.string().when('business', { is: true, then: (s) => s.required('company needed'), otherwise: (s) => s.strip() }),
});
const user = await schema.validate({ email: ' ADA@example.com ', extra: 1 }, { stripUnknown: true });
assert.deepEqual(user, { email: 'ada@example.com', business: false });
await assert.rejects(schema.validate({ email: 'x', business: true }, { abortEarly: false }), (error) => {
  assert.deepEqual(error.inner.map((e) => e.path).sort(), ['company', 'email']);
  return true;
});
