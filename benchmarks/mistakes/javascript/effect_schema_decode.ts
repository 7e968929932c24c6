import assert from 'node:assert/strict';
import { Either, Schema } from 'effect';

const User = Schema.Struct({
  name: Schema.String.pipe(Schema.minLength(2)),
  age: Schema.NumberFromString,
  role: Schema.optionalWith(Schema.Literal('admin', 'user'), { default: () => 'user' as const }),
});
const user: typeof User.Type = Schema.decodeUnknownSync(User)({ name: 'Ada', age: '36' });
assert.deepEqual(user, { name: 'Ada', age: 36, role: 'user' });
assert.equal(Schema.encodeSync(User)(user).age, '36');
assert.ok(Either.isLeft(Schema.decodeUnknownEither(User)({ name: 'A' }, { errors: 'all' })));
