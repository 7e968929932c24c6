import assert from 'node:assert/strict';
import { atom, createStore } from 'jotai/vanilla';
import { atomFamily, loadable } from 'jotai/vanilla/utils';

const user = atomFamily((id) => atom(async () => ({ id, name: `user-${id}` })));
const status = loadable(user(1));
const store = createStore();
const unsubscribe = store.sub(status, () => {});
assert.equal(store.get(status).state, 'loading');
await store.get(user(1));
await new Promise((resolve) => setTimeout(resolve, 0));
assert.deepEqual(store.get(status), { state: 'hasData', data: { id: 1, name: 'user-1' } });
unsubscribe();
