import assert from 'node:assert/strict';
import { assign, createActor, fromPromise, setup, waitFor } from 'xstate';

const machine = setup({
  actors: { load: fromPromise(async ({ input }) => ({ id: input.id, name: 'Ada' })) },
}).createMachine({
  context: ({ input }) => ({ id: input.id, user: null }), initial: 'loading',
  states: {
    loading: { invoke: {
      src: 'load', input: ({ context }) => ({ id: context.id }),
      onDone: { target: 'ready', actions: assign({ user: ({ event }) => event.output }) },
    } },
    ready: { tags: ['loaded'] },
  },
});
const actor = createActor(machine, { input: { id: 7 } }).start();
const snapshot = await waitFor(actor, (s) => s.matches('ready'), { timeout: 1000 });
assert.deepEqual(snapshot.context.user, { id: 7, name: 'Ada' });
assert.ok(snapshot.hasTag('loaded'));
