import assert from 'node:assert/strict';
import pRetry from 'p-retry';

const failures = [];
const result = await pRetry(async (attempt) => {
  if (attempt < 3) throw new Error('busy');
  return 'ok';
}, {
  retries: 4, factor: 2, minTimeout: 5, maxTimeout: 20, randomize: true,
  onFailedAttempt: ({ error, attemptNumber, retriesLeft }) => { failures.push([error.message, attemptNumber, retriesLeft]); },
});
assert.equal(result, 'ok');
assert.deepEqual(failures, [['busy', 1, 4], ['busy', 2, 3]]);
