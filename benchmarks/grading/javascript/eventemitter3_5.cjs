const assert = require("node:assert");
const { test } = require("node:test");
const EventEmitter = require("eventemitter3");

test("emit() calls listeners synchronously", () => {
  let called = false;
  const e = new EventEmitter();
  e.on("x", () => { called = true; });
  e.emit("x");
  assert.ok(called);
});
