import assert from "node:assert/strict";
import test from "node:test";
import EventEmitter from "eventemitter3";

test("a once() listener is called for the first event only", (t) => {
  const listener = t.mock.fn();
  const emitter = new EventEmitter();
  emitter.once("tick", listener);
  emitter.emit("tick", "first");
  emitter.emit("tick", "second");
  assert.equal(listener.mock.callCount(), 1);
  assert.deepEqual(listener.mock.calls[0].arguments, ["first"]);
});
