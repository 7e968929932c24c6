import assert from 'node:assert/strict';
import { assign, createActor, setup } from 'xstate';

const machine = setup({
  types: { context: {} as { credit: number }, events: {} as { type: 'coin'; value: number } | { type: 'buy' } },
  guards: { enough: ({ context }) => context.credit >= 2 },
}).createMachine({
  context: { credit: 0 }, initial: 'idle',
  states: {
    idle: { on: {
      coin: { actions: assign({ credit: ({ context, event }) => context.credit + event.value }) },
      buy: { guard: 'enough', target: 'sold' },
    } },
    sold: { type: 'final' },
  },
});
const actor = createActor(machine).start();
assert.equal(actor.getSnapshot().can({ type: 'buy' }), false);
actor.send({ type: 'coin', value: 2 });
actor.send({ type: 'buy' });
assert.equal(actor.getSnapshot().status, 'done');
