import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import chokidar from 'chokidar';

const cwd = await mkdtemp(join(tmpdir(), 'watch-'));
const watcher = chokidar.watch('.', {
  cwd, ignoreInitial: true,
  ignored: (path, stats) => Boolean(stats?.isFile()) && !path.endsWith('.md'),
  awaitWriteFinish: { stabilityThreshold: 50, pollInterval: 10 },
});
await once(watcher, 'ready');
const added = once(watcher, 'add', { signal: AbortSignal.timeout(3000) });
await writeFile(join(cwd, 'notes.md'), 'hello');
const [name] = await added;
await watcher.close();
assert.equal(name, 'notes.md');
