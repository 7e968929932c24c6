import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import ora from 'ora';

const stream = new PassThrough();
const spinner = ora({ text: 'Building', spinner: 'dots', color: 'cyan', prefixText: '[app]', stream, discardStdin: false }).start();
spinner.text = 'Bundling';
spinner.succeed('Built');
spinner.start('Uploading').stopAndPersist({ symbol: '>', text: 'Skipped', suffixText: '(dry run)' });
const output = stream.read().toString();
assert.match(output, /Built/);
assert.match(output, /Skipped \(dry run\)/);
assert.equal(spinner.isSpinning, false);
