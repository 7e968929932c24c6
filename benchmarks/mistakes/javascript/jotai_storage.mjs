import assert from 'node:assert/strict';
import { createStore } from 'jotai/vanilla';
import { RESET, atomWithStorage, createJSONStorage, selectAtom } from 'jotai/vanilla/utils';

const memory = new Map([['prefs', '{"theme":"dark"}']]);
const storage = createJSONStorage(() => ({
  getItem: (key) => memory.get(key) ?? null,
  setItem: (key, value) => memory.set(key, value),
  removeItem: (key) => memory.delete(key),
}));
const prefs = atomWithStorage('prefs', { theme: 'light' }, storage, { getOnInit: true });
const theme = selectAtom(prefs, (value) => value.theme);
const store = createStore();
assert.equal(store.get(theme), 'dark');
store.set(prefs, RESET);
assert.equal(store.get(theme), 'light');
assert.equal(memory.size, 0);
