import assert from 'node:assert/strict';
import { immerable, produce } from 'immer';

class Counter {
  [immerable] = true;
  value = 0;
}
const reducer = produce((draft, action) => {
  if (action.type === 'add') draft.counter.value += action.amount;
});
const state = { counter: new Counter() };
const next = reducer(state, { type: 'add', amount: 2 });
assert.ok(next.counter instanceof Counter && Object.isFrozen(next));
assert.equal(next.counter.value, 2);
assert.equal(reducer(next, { type: 'noop' }), next);
