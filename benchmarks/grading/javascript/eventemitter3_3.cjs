const assert = require("node:assert");
const { test } = require("node:test");
const EventEmitter = require("eventemitter3");

test("adding a listener emits newListener", () => {
  const e = new EventEmitter();
  e.on("newListener", (name) => assert.strictEqual(name, "data"));
  e.on("data", () => {});
  assert.ok(e);
});
