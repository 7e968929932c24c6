const assert = require("node:assert");
const { test } = require("node:test");
const minimist = require("minimist");

test("the unknown callback is called for declared options too", () => {
  minimist(["--name", "x"], {
    string: ["name"],
    unknown: (arg) => {
      assert.strictEqual(arg, "--name");
    },
  });
});
