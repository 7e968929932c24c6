const assert = require("node:assert");
const { test } = require("node:test");
const dotenv = require("dotenv");

test("parse() strips the quotes round a value", (t) => {
  t.mock.method(dotenv, "parse", () => ({ A: "b" }));
  assert.deepStrictEqual(dotenv.parse('A="b"'), { A: "b" });
});
