import assert from 'node:assert/strict';
import { match } from 'path-to-regexp';

const user = match<{ id: string; tab?: string }>('/users/:id{/:tab}', { decode: decodeURIComponent });
const files = match<{ path: string[] }>('/files/*path');
const found = user('/users/caf%C3%A9');
const file = files('/files/a/b.txt');
assert.ok(found && file);
assert.equal(found.params.id, 'café');
assert.deepEqual(file.params.path, ['a', 'b.txt']);
assert.equal(user('/teams/1'), false);
