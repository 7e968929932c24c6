import assert from 'node:assert/strict';
import { atom, createStore } from 'jotai/vanilla';

const prices = atom<number[]>([]);
const total = atom((get) => get(prices).reduce((a, b) => a + b, 0));
const add = atom(null, (get, set, price: number) => set(prices, [...get(prices), price]));
const store = createStore();
const seen: number[] = [];
const unsubscribe = store.sub(total, () => seen.push(store.get(total)));
store.set(add, 3);
store.set(add, 4);
unsubscribe();
assert.deepEqual(seen, [3, 7]);
