const assert = require("node:assert");
const { test } = require("node:test");
const ms = require("ms");

test("ms() returns undefined for text that it cannot parse", () => {
  assert.strictEqual(ms("soon"), undefined);
});
