import assert from 'node:assert/strict';
import dotenv from 'dotenv';

const parsed = dotenv.parse(Buffer.from('# settings\nexport MODE=prod # inline\nBANNER="one\\ntwo"\nEMPTY=\n'));
const target = { MODE: 'dev' };
dotenv.populate(target, parsed);
assert.equal(target.MODE, 'dev');
dotenv.populate(target, parsed, { override: true });
assert.equal(target.MODE, 'prod');
assert.equal(target.BANNER, 'one\ntwo');
assert.equal(target.EMPTY, '');
