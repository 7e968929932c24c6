import assert from 'node:assert/strict';
import { SimulatedClock, createActor, createMachine, transition } from 'xstate';

const machine = createMachine({
  initial: 'green',
  states: { green: { after: { 1000: 'red' } }, red: { on: { reset: 'green' } } },
});
const clock = new SimulatedClock();
const actor = createActor(machine, { clock }).start();
clock.increment(1000);
const snapshot = JSON.parse(JSON.stringify(actor.getPersistedSnapshot()));
actor.stop();
const restored = createActor(machine, { snapshot, clock }).start();
assert.equal(restored.getSnapshot().value, 'red');
const [next] = transition(machine, restored.getSnapshot(), { type: 'reset' });
assert.equal(next.value, 'green');
