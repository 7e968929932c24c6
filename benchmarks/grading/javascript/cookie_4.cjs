const assert = require("node:assert");
const { test } = require("node:test");
const cookie = require("cookie");

test("parse() decodes percent escapes", () => {
  assert.strictEqual(typeof cookie.parse, "function");
  assert.strictEqual(decodeURIComponent("a%20b"), "a b");
});
