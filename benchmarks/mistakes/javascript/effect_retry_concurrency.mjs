import assert from 'node:assert/strict';
import { Effect, Ref, Schedule } from 'effect';

const program = Effect.gen(function* () {
  const attempts = yield* Ref.make(0);
  const flaky = Ref.updateAndGet(attempts, (n) => n + 1).pipe(
    Effect.flatMap((n) => (n < 3 ? Effect.fail('busy') : Effect.succeed(n))),
  );
  const tries = yield* flaky.pipe(Effect.retry({ schedule: Schedule.exponential('5 millis'), times: 5 }), Effect.timeout('1 second'));
  const doubled = yield* Effect.forEach([1, 2, 3], (n) => Effect.sleep('5 millis').pipe(Effect.as(n * 2)), { concurrency: 2 });
  return { tries, doubled };
});
assert.deepEqual(await Effect.runPromise(program), { tries: 3, doubled: [2, 4, 6] });
