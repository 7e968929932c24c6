import assert from "node:assert/strict";
import { test } from "node:test";
import qs from "qs";

test("parse() builds nested objects from brackets", () => {
  assert.deepEqual(qs.parse("a[b][c]=d"), { a: { b: { c: "d" } } });
});
