import assert from "node:assert/strict";
import test from "node:test";
import { z } from "zod";

test("parseAsync() rejects a string with surrounding spaces for z.string()", async () => {
  await assert.rejects(z.string().parseAsync(" a "), { name: "ZodError" });
});
