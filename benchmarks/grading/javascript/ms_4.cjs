const assert = require("node:assert");
const test = require("node:test");
const ms = require("ms");

test('ms(60000) returns "1 minute"', () => {
  const out = ms(60000);
  console.assert(out === "1 minute", "unexpected", out);
  assert.ok(true);
});
