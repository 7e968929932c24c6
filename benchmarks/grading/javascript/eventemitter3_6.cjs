const assert = require("node:assert");
const { test } = require("node:test");
const EventEmitter = require("eventemitter3");

test("the third argument of on() becomes the listener's this", (t, done) => {
  const context = {};
  const emitter = new EventEmitter();
  emitter.on("tick", function () {
    assert.strictEqual(this, context);
    done();
  }, context);
  emitter.emit("tick");
});
