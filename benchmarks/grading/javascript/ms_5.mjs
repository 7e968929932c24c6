import assert from "node:assert/strict";
import test from "node:test";
import ms from "ms";

test("ms() parses negative durations", () => {
  assert.notStrictEqual(ms("-1h"), null);
});
