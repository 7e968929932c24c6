const assert = require("node:assert");
const { test } = require("node:test");
const { LRUCache } = require("lru-cache");

test("an LRUCache has a reset() method", () => {
  assert.strictEqual(typeof new LRUCache({ max: 1 }).reset, "function");
});
