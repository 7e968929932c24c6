import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import PQueue from 'p-queue';

const queue = new PQueue({ concurrency: 2, intervalCap: 2, interval: 50, carryoverConcurrencyCount: true });
let completed: number = 0;
queue.on('completed', () => completed++);
const results = await queue.addAll([1, 2, 3, 4].map((n: number) => async () => delay(5, n * 2)));
await queue.onSizeLessThan(1);
assert.deepEqual(results, [2, 4, 6, 8]);
await queue.onIdle();
assert.equal(completed, 4);
