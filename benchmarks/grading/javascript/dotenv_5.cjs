const assert = require("node:assert");
const { test } = require("node:test");
const dotenv = require("dotenv");

test("parse() expands references to earlier variables", () => {
  ["A=1\nB=${A}", "A=1\nB=$A"].forEach((text) => {
    assert.strictEqual(dotenv.parse(text).B, "1");
  });
});
