const assert = require('node:assert/strict');
const { computed, observable, observe, runInAction, toJS } = require('mobx');

const stock = observable.map({ apple: 1 });
const tags = observable.array(['old'], { deep: false });
const total = computed(() => [...stock.values()].reduce((a, b) => a + b, 0));
const changes = [];
const stop = observe(stock, (change) => changes.push(`${change.type}:${change.name}`));
runInAction(() => {
  stock.merge({ apple: 2, pear: 4 });
  tags.replace(['fresh', 'sale']);
  tags.remove('sale');
});
stop();
assert.deepEqual(changes, ['update:apple', 'add:pear']);
assert.equal(total.get(), 6);
assert.deepEqual(toJS(tags), ['fresh']);
