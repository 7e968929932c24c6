import assert from "node:assert/strict";
import test from "node:test";
import dotenv from "dotenv";

test("parse() gives an empty string for a key without a value", () => {
  const out = dotenv.parse("A=") || {};
  assert.equal(JSON.stringify(out), '{"A":""}');
});
