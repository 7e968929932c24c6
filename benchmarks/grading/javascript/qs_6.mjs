import assert from "node:assert/strict";
import { test } from "node:test";
import qs from "qs";

test("stringify() leaves out keys whose value is undefined", () => {
  const query = qs.stringify({ kept: 1, gone: undefined });
  assert.match(query, /kept=1/);
  assert.doesNotMatch(query, /gone/);
});
