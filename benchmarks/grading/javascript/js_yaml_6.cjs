const assert = require("node:assert");
const { test } = require("node:test");
const yaml = require("js-yaml");

test("load() throws for a stream of several documents", () => {
  assert.throws(() => yml.load("a: 1\n---\nb: 2"));
});
