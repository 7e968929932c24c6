const assert = require("node:assert");
const test = require("node:test");
const qs = require("qs");

function assertParses(query, expected) {
  assert.deepStrictEqual(qs.parse(query), expected);
}

test("parse() drops a leading question mark by default", () => assertParses("?a=b", { a: "b" }));
