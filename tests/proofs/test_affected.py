"""A claim that changes leads to the lines that use its names."""

from tests.helpers.proofs import PACKAGES, python_proof

ZOD_PROOF = """
import assert from 'node:assert/strict'
import test from 'node:test'
import { z } from 'zod'
test('a ZodError lists its problems in errors', () => {
  const result = z.string().safeParse(1)
  assert.equal(result.error.errors.length, 1)
})
"""


def test_verify_gives_the_line_in_a_file_that_imports_only_a_type(box):
    box.use_npm("zod@3.23.8")
    box.add(
        {
            "../proof.mjs": ZOD_PROOF,
            "schema.ts": "import { z } from 'zod'\nexport const Name = z.string()\nName.safeParse('a')\n",
            "show.ts": "import type { ZodError } from 'zod'\nfunction show(e: ZodError) {\n  return e.errors\n}\n",
        }
    )
    box.json("record", "zod errors", "--proof", "../proof.mjs")
    box.use_npm("zod@4.1.12")
    [result] = box.json("verify", "--json", code=1)
    assert (result["files"], result["claims"][0]["lines"]) == (["show.ts"], [{"file": "show.ts", "line": 3}])
    report = box.run("verify", "--update").stdout
    assert ("    used at: show.ts:3\n" in report, "imported by" in report) == (True, False)
    assert "line 3: FALSE" in box.write("other.ts", box.read("show.ts")).context


def test_a_receipt_covers_a_claims_packages_and_names(box):
    box.use_python(*PACKAGES)
    box.add({"../proof.py": python_proof("yaml, httpx", {"1 is a number": "assert yaml.safe_load('1') == 1"})})
    record = box.json("record", "numbers", "--proof", "../proof.py")
    [claim] = record["uses"]
    assert (claim["packages"], claim["names"]) == (["PyYAML"], ["yaml.safe_load"])
    assert box.write("a.py", "import yaml, httpx\n").flagged == {"httpx"}
    text = box.read(record["path"])
    for old, new in [("  - PyYAML", "  - httpx"), ("  - yaml.safe_load", "  - yaml.dump")]:
        box.add({record["path"]: text.replace(old, new)})
        assert box.json("check", "numbers")["reason"] == "its proof or results were edited after the run"
