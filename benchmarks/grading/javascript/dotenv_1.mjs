import assert from "node:assert/strict";
import test from "node:test";
import dotenv from "dotenv";

test("parse() keeps an inline comment as part of an unquoted value", () => {
  return Promise.resolve(Buffer.from("A=b # note"))
    .then(dotenv.parse)
    .then((values) => assert.equal(values.A, "b # note"));
});
