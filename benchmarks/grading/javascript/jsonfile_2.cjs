const assert = require("node:assert");
const test = require("node:test");
const jsonfile = require("jsonfile");

test("jsonfile has an outputFile() function", () => {
  assert.ok(jsonfile);
  assert.ok(typeof jsonfile.outputFile === "function");
});
