import assert from 'node:assert/strict';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globby, isGitIgnored } from 'globby';

const cwd = await mkdtemp(join(tmpdir(), 'glob-'));
await mkdir(join(cwd, 'src'));
for (const name of ['a.js', 'a.test.js', 'generated.js']) await writeFile(join(cwd, 'src', name), '');
await writeFile(join(cwd, '.gitignore'), 'generated.js\n');
assert.deepEqual(await globby(['**/*.js', '!**/*.test.js'], { cwd, gitignore: true }), ['src/a.js']);
const ignored = await isGitIgnored({ cwd });
assert.ok(ignored(join(cwd, 'src/generated.js')));
