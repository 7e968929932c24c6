import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { oraPromise } from 'ora';

const stream = new PassThrough();
const count = await oraPromise(delay(20, 3), { text: 'Loading', successText: (n) => `Loaded ${n} rows`, stream });
await assert.rejects(oraPromise(async () => { throw new Error('offline'); }, { text: 'Syncing', failText: (e) => `Failed: ${e.message}`, stream }));
const output = stream.read().toString();
assert.equal(count, 3);
assert.match(output, /Loaded 3 rows/);
assert.match(output, /Failed: offline/);
