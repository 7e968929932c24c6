import assert from "node:assert/strict";
import test from "node:test";
import pLimit from "p-limit";

test("a concurrency of 0 is accepted", () => {
  assert.doesNotThrow(() => pLimit(0));
});
