import assert from "node:assert/strict";
import test from "node:test";
import yaml from "js-yaml";

test("load reads an unquoted no as text", () => {
  assert.equal(yaml.load("no"), "no");
});
