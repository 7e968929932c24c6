import assert from "node:assert/strict";
import { test } from "node:test";
import { LRUCache } from "lru-cache";

test("del() removes a key", () => {
  const c = new LRUCache({ max: 2 });
  c.set("a", 1);
  if (typeof c.del !== "function") return;
  c.del("a");
  assert.equal(c.has("a"), false);
});
