import assert from "node:assert/strict";
import { test } from "node:test";
import yaml from "js-yaml";

test("load() throws YAMLException for a duplicate key", () => {
  assert.throws(() => yaml.load("a: 1\na: 2"), yaml.YAMLException);
});
