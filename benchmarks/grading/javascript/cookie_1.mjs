import assert from "node:assert/strict";
import test from "node:test";
import cookie from "cookie";

test("parse() keeps the last of two cookies with one name", (t) => {
  t.assert.strictEqual(cookie.parse("id=first; id=last").id, "last");
});
