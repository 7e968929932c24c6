import assert from 'node:assert/strict';
import { makeAutoObservable, reaction, runInAction } from 'mobx';

class Cart {
  prices: number[] = [];
  constructor() { makeAutoObservable(this, {}, { autoBind: true }); }
  get total(): number { return this.prices.reduce((a, b) => a + b, 0); }
  add(price: number): void { this.prices.push(price); }
}
const cart = new Cart();
const totals: number[] = [];
const dispose = reaction(() => cart.total, (total) => totals.push(total), { fireImmediately: true });
runInAction(() => { cart.add(2); cart.add(3); });
dispose();
assert.deepEqual(totals, [0, 5]);
