import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import PQueue from 'p-queue';

const queue = new PQueue({ concurrency: 1, timeout: 50 });
await assert.rejects(queue.add(() => delay(200)), { name: 'TimeoutError' });
const controller = new AbortController();
const task = queue.add(({ signal }) => delay(500, 'done', { signal }), { signal: controller.signal });
controller.abort();
await assert.rejects(task, { name: 'AbortError' });
await queue.onIdle();
assert.equal(queue.pending, 0);
