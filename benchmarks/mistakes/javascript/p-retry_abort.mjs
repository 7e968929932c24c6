import assert from 'node:assert/strict';
import pRetry, { AbortError, makeRetriable } from 'p-retry';

await assert.rejects(pRetry(() => { throw new AbortError('not found'); }, { retries: 5 }), /not found/);
let calls = 0;
const load = makeRetriable(async (id) => {
  if (++calls < 2) throw Object.assign(new Error('unavailable'), { status: 503 });
  return { id };
}, { retries: 3, minTimeout: 5, maxRetryTime: 1000, shouldRetry: ({ error }) => error.status >= 500 });
assert.deepEqual(await load(7), { id: 7 });
assert.equal(calls, 2);
