import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";
import { LRUCache } from "lru-cache";

describe("a full cache", () => {
  let cache;
  beforeEach(() => {
    cache = new LRUCache({ max: 2 });
    cache.set("a", 1).set("b", 2);
  });

  it("peek() does not protect a key from eviction", () => {
    cache.peek("a");
    cache.set("c", 3);
    assert.ok(!cache.has("a"));
  });
});
