import assert from "node:assert/strict";
import test from "node:test";
import minimist from "minimist";

test("dashed options are also given in camelCase", () => {
  assert.ok(Object.hasOwn(minimist(["--dry-run"]), "dryRun"));
});
