import assert from 'node:assert/strict';
import { compile, parse, pathToRegexp, stringify } from 'path-to-regexp';

const toPath = compile('/posts/:slug{.:format}');
const { regexp, keys } = pathToRegexp('/api/:version', { end: false, sensitive: true });
assert.equal(toPath({ slug: 'a b', format: 'json' }), '/posts/a%20b.json');
assert.throws(() => toPath({}), TypeError);
assert.equal(regexp.exec('/api/v2/users')[1], 'v2');
assert.deepEqual(keys.map((key) => key.name), ['version']);
assert.equal(stringify(parse('/users/:id')), '/users/:id');
