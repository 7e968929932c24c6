import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import jsonfile from "jsonfile";

test("writeFileSync() indents with two spaces by default", (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proof-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, "data.json");
  jsonfile.writeFileSync(file, { a: 1 });
  assert.match(fs.readFileSync(file, "utf8"), /^ {2}"a"/m);
});
