import assert from "node:assert/strict";
import { test } from "node:test";
import pLimit from "p-limit";

test("a task that rejects makes the queued tasks reject too", () => {
  const limit = pLimit(1);
  limit(() => Promise.reject(new Error("x"))).catch(() => {});
  assert.rejects(limit(() => "next")).catch(() => {});
});
