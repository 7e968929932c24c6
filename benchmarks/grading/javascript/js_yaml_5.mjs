import assert from "node:assert/strict";
import test from "node:test";
import yaml from "js-yaml";

test("dump() sorts keys with sortKeys", () => {
  try {
    assert.equal(yaml.dump({ b: 1, a: 2 }, { sortKeys: true }), "a: 2\nb: 1\n");
  } catch (e) {
    assert.fail(e.message);
  }
});
