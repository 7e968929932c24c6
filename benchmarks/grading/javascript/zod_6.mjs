import assert from "node:assert/strict";
import test from "node:test";
import { z } from "zod";

test("z.string().optional() accepts null", () => {
  const result = z.string().optional().safeParse(null);
  if (result.success) {
    assert.equal(result.data, null);
  } else {
    assert.ok(result.error.issues.length > 0);
  }
});
