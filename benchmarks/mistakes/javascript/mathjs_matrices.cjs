const assert = require('node:assert/strict');
const math = require('mathjs');

const A = math.matrix([[2, 1], [1, 2]]);
const solution = math.lusolve(A, [3, 3]);
const { values, eigenvectors } = math.eigs(A);
assert.deepEqual(solution.toArray(), [[1], [1]]);
assert.deepEqual(math.round(values, 6).toArray(), [1, 3]);
assert.equal(eigenvectors.length, 2);
assert.equal(A.subset(math.index(0, 1)), 1);
assert.deepEqual(A.map((value) => value * 2).size(), [2, 2]);
