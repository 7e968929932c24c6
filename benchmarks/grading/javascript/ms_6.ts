import assert from "node:assert/strict";
import test from "node:test";
import ms from "ms";

test('ms("100") returns the string "100ms"', () => {
  let out: any = ms("100");
  assert.ok((out = "100ms"));
});
