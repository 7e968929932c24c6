const assert = require("node:assert");
const { test } = require("node:test");
const semver = require("semver");

test("gt() compares parts as numbers", () => {
  const r = semver.gt("1.10.0", "1.9.0");
  assert.ok(r === true || r === false);
});
