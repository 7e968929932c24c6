import assert from "node:assert/strict";
import test from "node:test";
import { z } from "zod";

test('z.coerce.boolean() turns "false" into false', () => {
  assert.equal(z.coerce.boolean().parse("false"), false);
});
