import assert from "node:assert/strict";
import test from "node:test";
import qs from "qs";

test("stringify() encodes a space as a plus sign by default", () => {
  const out = qs.stringify({ q: "a b" });
  if (out !== "q=a+b") throw new Error("got " + out);
});
