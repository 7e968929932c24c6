import assert from "node:assert/strict";
import test from "node:test";

test("serialize() adds HttpOnly when httpOnly is set", async () => {
  const mod = await import("cookie");
  const serialize = mod.serialize ?? mod.default.serialize;
  assert.ok(serialize("a", "b", { httpOnly: true }).includes("HttpOnly"));
});
