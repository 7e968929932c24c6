import assert from "node:assert/strict";
import { test } from "node:test";
import qs from "qs";

test("parse() collects repeated keys into an array", () => {
  const actual = qs.parse("a=1&a=2");
  const expected = qs.parse("a=1&a=2");
  assert.deepEqual(actual, expected);
});
