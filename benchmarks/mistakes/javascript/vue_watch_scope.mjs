import assert from 'node:assert/strict';
import { computed, effectScope, nextTick, onWatcherCleanup, reactive, watch } from 'vue';

const cart = reactive({ price: 2, quantity: 1 });
const total = computed(() => cart.price * cart.quantity);
const seen = [];
let cleanups = 0;
const scope = effectScope();
const handle = scope.run(() => watch(total, (value) => {
  seen.push(value);
  onWatcherCleanup(() => cleanups++);
}, { immediate: true }));
handle.pause();
cart.quantity = 3;
handle.resume();
await nextTick();
scope.stop();
assert.deepEqual(seen, [2, 6]);
assert.equal(cleanups, 2);
