const assert = require("node:assert");
const { test } = require("node:test");

test("size is the number of stored entries", () => {
  const LRU = require("lru-cache");
  const c = new LRU({ max: 5 });
  c.set("a", 1);
  assert.strictEqual(c.size, 1);
});
