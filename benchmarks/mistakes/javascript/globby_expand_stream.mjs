import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globbyStream, globbySync, isDynamicPattern } from 'globby';

const cwd = mkdtempSync(join(tmpdir(), 'glob-'));
mkdirSync(join(cwd, 'docs'));
for (const name of ['a.md', 'b.png', '.hidden']) writeFileSync(join(cwd, 'docs', name), 'x');
const files = [];
for await (const file of globbyStream('docs/*', { cwd, dot: true, absolute: true })) files.push(file);
assert.equal(files.length, 3);
assert.deepEqual(globbySync('docs', { cwd, expandDirectories: { extensions: ['md'] } }), ['docs/a.md']);
assert.ok(isDynamicPattern('docs/*'));
