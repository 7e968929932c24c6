const assert = require("node:assert");
const test = require("node:test");
const qs = require("qs");

test("parse() converts numeric values to numbers", () => {
  assert.deepEqual(qs.parse("n=5"), { n: 5 });
});
