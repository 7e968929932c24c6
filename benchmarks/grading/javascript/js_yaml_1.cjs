const assert = require("node:assert");
const { test } = require("node:test");
const yaml = require("js-yaml");

test("safeLoad() parses a document", () => {
  assert.deepStrictEqual(yaml.safeLoad("a: 1"), { a: 1 });
});
