import assert from "node:assert/strict";
import { test } from "node:test";
import semver from "semver";

const cases: Array<[string, string]> = [["v2", "2.0.0"], ["3.1", "3.1.0"]];

test("coerce() pads missing parts with zeros", () => {
  for (const [input, expected] of cases) {
    assert.equal(semver.coerce(input)?.version, expected);
  }
});
