import assert from 'node:assert/strict';
import { derivative, parse, parser, simplify } from 'mathjs';

const tree = parse('a * x^2 + 3');
const symbols = tree.filter((node) => node.isSymbolNode).map((node) => node.name);
const session = parser();
session.evaluate('f(x) = x^2 + offset');
session.set('offset', 1);
assert.deepEqual(symbols, ['a', 'x']);
assert.equal(tree.compile().evaluate({ a: 2, x: 3 }), 21);
assert.equal(derivative(tree, 'x').evaluate({ a: 2, x: 3 }), 12);
assert.equal(simplify('2x + 3x').toString(), '5 * x');
assert.equal(session.evaluate('f(4)'), 17);
