import assert from "node:assert/strict";
import test from "node:test";
import pLimit from "p-limit";

test("the promise of a limited task rejects with the error that the task throws", async () => {
  const failure = new Error("boom");
  await assert.rejects(pLimit(1)(() => { throw failure; }), (error) => error === failure);
});
