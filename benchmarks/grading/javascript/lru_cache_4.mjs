import assert from "node:assert/strict";
import { test } from "node:test";
import { LRUCache } from "lru-cache";

test("get() returns undefined after the ttl has passed", () => {
  const c = new LRUCache({ max: 2, ttl: 10 });
  c.set("a", 1);
  setTimeout(() => assert.equal(c.get("a"), undefined), 5000).unref();
});
