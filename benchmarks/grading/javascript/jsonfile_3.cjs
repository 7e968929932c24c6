const assert = require("node:assert");
const path = require("node:path");
const test = require("node:test");
const jsonfile = require("jsonfile");

test("readFile() passes an ENOENT error to its callback for a missing file", (t, done) => {
  jsonfile.readFile(path.join(__dirname, "missing.json"), (error) => {
    try {
      assert.strictEqual(error?.code, "ENOENT");
      done();
    } catch (failure) {
      done(failure);
    }
  });
});
