import assert from "node:assert/strict";
import { test } from "node:test";
import EventEmitter from "eventemitter3";

test("emit() returns false when there is no listener", () => {
  const e = new EventEmitter();
  assert.ok(() => e.emit("nothing") === false);
});
