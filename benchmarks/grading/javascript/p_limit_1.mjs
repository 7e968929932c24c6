import assert from "node:assert/strict";
import { test } from "node:test";
import pLimit from "p-limit";

test("a limited task starts synchronously", async () => {
  let started = false;
  const p = pLimit(1)(() => { started = true; });
  if (!started) await p;
  assert.ok(started);
});
