import assert from "node:assert/strict";
import test from "node:test";
import minimist from "minimist";

test("numeric positional arguments stay strings", () => {
  assert.equal(typeof minimist(["42"])._[0], "string");
});
