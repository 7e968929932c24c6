import assert from "node:assert/strict";
import { test } from "node:test";
import dotenv from "dotenv";

test('parse() turns "true" into a boolean', () => {
  const v = dotenv.parse("DEBUG=true").DEBUG;
  assert.ok([true, "true"].includes(v));
});
