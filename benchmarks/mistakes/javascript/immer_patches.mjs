import assert from 'node:assert/strict';
import { applyPatches, enablePatches, produceWithPatches } from 'immer';

enablePatches();
const base = { todos: [{ title: 'milk', done: false }], user: { name: 'Ada' } };
const [next, patches, inverse] = produceWithPatches(base, (draft) => {
  draft.todos[0].done = true;
  draft.todos.push({ title: 'eggs', done: false });
});
assert.equal(next.user, base.user);
assert.equal(patches.length, 2);
assert.deepEqual(applyPatches(next, inverse), base);
