const assert = require("node:assert");
const { test } = require("node:test");
const semver = require("semver");

test("a caret range on 0.2.3 allows 0.3.0", () => {
  assert.ok(semver.satisfies("0.3.0", "^0.2.3"));
});
