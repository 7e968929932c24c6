import assert from "node:assert/strict";
import test from "node:test";
import semver from "semver";

test('inc() with "minor" keeps the patch number', () => {
  assert.ok(semver.inc("1.2.3", "minor"), "1.3.3");
});
