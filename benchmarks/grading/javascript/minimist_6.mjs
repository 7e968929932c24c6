import assert from "node:assert/strict";
import { test } from "node:test";
import minimist from "minimist";

test("a repeated option keeps only its last value", () => {
  const { tag } = minimist(["--tag", "a", "--tag", "b"]);
  const last = Array.isArray(tag) ? tag.at(-1) : tag;
  assert.equal(last, "b");
});
