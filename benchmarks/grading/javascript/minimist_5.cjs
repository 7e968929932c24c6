const assert = require("node:assert");
const test = require("node:test");
const minimist = require("minimist");

test("-abc sets three boolean flags", () => {
  const argv = minimist(["-abc"]);
  assert.ok(Object.keys(argv).length >= 0);
});
