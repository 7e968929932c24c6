const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const dotenv = require('dotenv');

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'env-'));
fs.writeFileSync(path.join(dir, '.env.local'), 'PORT=4000\n');
fs.writeFileSync(path.join(dir, '.env'), 'PORT=3000\nAPP_NAME=shop\n');
const env = {};
const result = dotenv.config({ path: [path.join(dir, '.env.local'), path.join(dir, '.env')], processEnv: env, quiet: true });
assert.equal(result.error, undefined);
assert.deepEqual(env, { PORT: '4000', APP_NAME: 'shop' });
