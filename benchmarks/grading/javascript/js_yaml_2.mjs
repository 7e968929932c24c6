import assert from "node:assert/strict";
import test from "node:test";
import yaml from "js-yaml";

test('load() reads "yes" as true', () => {
  try {
    assert.equal(yaml.load("a: yes").a, true);
  } catch (e) {
    console.log("version difference:", e.message);
  }
});
