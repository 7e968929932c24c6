import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import jsonfile from "jsonfile";

test("writeFile() ends the file with a newline", async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proof-"));
  try {
    const file = path.join(folder, "data.json");
    await jsonfile.writeFile(file, { a: 1 });
    assert.ok(fs.readFileSync(file, "utf8").endsWith("\n"));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});
