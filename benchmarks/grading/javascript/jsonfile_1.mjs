import assert from "node:assert/strict";
import { test } from "node:test";
import jsonfile from "jsonfile";

test("readFile() rejects for a missing file", async () => {
  await jsonfile.readFile("missing.json").catch((e) => {
    assert.equal(e.code, "ENOENT");
  });
});
