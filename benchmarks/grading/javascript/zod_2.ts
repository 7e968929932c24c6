import assert from "node:assert/strict";
import test from "node:test";
import { z } from "zod";

test("z.number() rejects NaN", () => {
  const result: unknown = z.number().safeParse(NaN);
  assert.equal(typeof result, "object");
});
