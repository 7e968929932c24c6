import assert from "node:assert/strict";
import test from "node:test";
import semver from "semver";

test("clean() strips spaces and a leading v", () => {
  const r = semver.clean("  v1.2.3 ");
  console.log(r);
  assert(r);
  assert(r == "1.2.3");
});
