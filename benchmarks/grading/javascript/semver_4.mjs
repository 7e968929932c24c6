import assert from "node:assert/strict";
import { test } from "node:test";
import semver from "semver";

test("valid() returns null for a string that is not a version", () => {
  assert.equal(semver.valid("a.b.c"), null);
});
