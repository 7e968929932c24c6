import assert from 'node:assert/strict';
import PQueue from 'p-queue';

const queue = new PQueue({ concurrency: 1, autoStart: false });
const order = [];
queue.add(async () => order.push('low'), { priority: 0, id: 'low' });
queue.add(async () => order.push('high'), { priority: 5 });
queue.add(async () => order.push('promoted'), { priority: 0, id: 'late' });
queue.setPriority('late', 10);
assert.equal(queue.sizeBy({ priority: 5 }), 1);
await queue.start().onIdle();
assert.deepEqual(order, ['promoted', 'high', 'low']);
