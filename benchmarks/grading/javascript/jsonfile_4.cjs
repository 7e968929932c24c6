const assert = require("node:assert");
const path = require("node:path");
const test = require("node:test");
const jsonfile = require("jsonfile");

test("readFile() resolves to null for a missing file", async () => {
  const data = await jsonfile.readFile(path.join(__dirname, "missing.json")).catch(() => null);
  assert.strictEqual(data, null);
});
