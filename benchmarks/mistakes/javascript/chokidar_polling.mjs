import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { watch } from 'chokidar';

const dir = await mkdtemp(join(tmpdir(), 'poll-'));
await writeFile(join(dir, 'a.txt'), 'abc');
const sizes = [];
const watcher = watch(dir, { usePolling: true, interval: 50, depth: 0, alwaysStat: true });
watcher.on('add', (_path, stats) => sizes.push(stats.size));
await once(watcher, 'ready');
const watched = watcher.getWatched();
watcher.unwatch(join(dir, 'a.txt'));
await watcher.close();
assert.deepEqual(watched[dir], ['a.txt']);
assert.deepEqual(sizes, [3]);
