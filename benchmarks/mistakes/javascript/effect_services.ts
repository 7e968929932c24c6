import assert from 'node:assert/strict';
import { Context, Data, Effect, Layer } from 'effect';

class NotFound extends Data.TaggedError('NotFound')<{ id: number }> {}
class Users extends Context.Tag('Users')<Users, { find: (id: number) => Effect.Effect<string, NotFound> }>() {}

const UsersLive = Layer.succeed(Users, {
  find: (id) => (id === 1 ? Effect.succeed('Ada') : Effect.fail(new NotFound({ id }))),
});
const greet = (id: number) => Effect.gen(function* () {
  const users = yield* Users;
  return `Hello ${yield* users.find(id)}`;
}).pipe(Effect.catchTag('NotFound', (e) => Effect.succeed(`No user ${e.id}`)), Effect.provide(UsersLive));

assert.equal(await Effect.runPromise(greet(1)), 'Hello Ada');
assert.equal(await Effect.runPromise(greet(2)), 'No user 2');
