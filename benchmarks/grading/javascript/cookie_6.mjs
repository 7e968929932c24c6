import assert from "node:assert/strict";
import test from "node:test";
import cookie from "cookie";

test("serialize() adds Path=/ by default", () => {
  const header = cookie.serialize("a", "b");
  assert.ok(header.indexOf("Path=/"));
});
