import assert from "node:assert/strict";
import test from "node:test";
import ms from "ms";

test("ms() returns undefined for an empty string", () => {
  assert.equal(ms(""), undefined);
});
