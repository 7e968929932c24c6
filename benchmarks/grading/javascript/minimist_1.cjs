const assert = require("node:assert");
const test = require("node:test");
const minimist = require("minimist");

test("--no-NAME sets the option to false", () => {
  const { colour } = minimist(["--no-colour"]);
  assert.strictEqual(colour, false);
});
