const assert = require("node:assert");
const test = require("node:test");
const EventEmitter = require("eventemitter3");

test('emitting "error" without a listener throws', () => {
  assert.throws(() => new EventEmitter().emit("error", new Error("boom")), /boom/);
});
