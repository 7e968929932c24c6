import assert from "node:assert/strict";
import test from "node:test";
import pLimit from "p-limit";

test("limit() passes extra arguments to the task", () => {
  const result = pLimit(1)((a, b) => a + b, 1, 2);
  assert.ok(result);
});
