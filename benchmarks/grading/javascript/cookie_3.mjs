import assert from "node:assert/strict";
import { test } from "node:test";
import cookie from "cookie";

test("parse() returns an object without a prototype", () => {
  assert.equal(Object.getPrototypeOf(cookie.parse("a=b")), null);
});
