import assert from 'node:assert/strict';
import { array, number, object, string, tuple, type InferType } from 'yup';

const schema = object({
  placed: string().datetime({ allowOffset: true }).required(),
  location: tuple([number().required(), number().required()]).required(),
  tags: array().of(string().required()).min(1).test('unique', 'duplicate tags', (tags) => new Set(tags).size === tags?.length),
});
type Order = InferType<typeof schema>;
const order: Order = schema.validateSync({ placed: '2024-05-01T10:00:00+02:00', location: ['1', 2], tags: ['gift'] });
assert.deepEqual(order.location, [1, 2]);
assert.equal(schema.pick(['tags']).isValidSync({ tags: ['a', 'a'] }), false);
assert.equal(schema.describe().fields.location.type, 'tuple');
