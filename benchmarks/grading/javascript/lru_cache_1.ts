import assert from "node:assert/strict";
import { test } from "node:test";
import { LRUCache } from "lru-cache";

test("dispose is called with the key first and the value second", () => {
  const calls: string[][] = [];
  const cache = new LRUCache<string, string>({ max: 1, dispose: (first, second) => calls.push([first, second]) });
  cache.set("key", "value");
  cache.delete("key");
  assert.deepEqual(calls, [["key", "value"]]);
});
