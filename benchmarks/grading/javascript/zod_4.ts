import assert from "node:assert/strict";
import test from "node:test";
import { z } from "zod";

const User = z.object({ name: z.string() });

test("object schemas strip unknown keys by default", () => {
  const user: z.infer<typeof User> = User.parse({ name: "a", extra: 1 });
  assert.equal("extra" in user, false);
});
