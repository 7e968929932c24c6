const assert = require("node:assert");
const test = require("node:test");
const { z } = require("zod");

test("z.number() rejects Infinity", () => {
  try {
    z.number().parse(Infinity);
    assert.fail("should throw");
  } catch (e) {
    assert.ok(e instanceof Error);
  }
});
