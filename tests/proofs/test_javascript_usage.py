PROOF = """\
const { before, describe, test } = require('node:test')
const assert = require('node:assert/strict')
const { dump: write } = require('js-yaml')
const { z } = require('zod')

const Name = z.string()

test('an import', () => assert.equal(write(1), '1\\n'))
describe('with a hook', () => {
  let result
  before(() => { result = Name.safeParse(1) })
  test('a member of a result', () => assert.equal(result.error.errors.length, 1))
})
test('a name that is absent', () => assert.ok(!('old' in require('js-yaml'))))
test('both', () => assert.equal(Name.parse(write(1)), '1\\n'))
"""


def test_each_claim_keeps_the_packages_and_names_that_its_test_used(box):
    box.use_npm("js-yaml@4.1.0", "zod@3.23.8")
    box.add({"proof.cjs": PROOF})

    record = box.json("record", "parsing", "--proof", "proof.cjs")

    assert {claim["claim"]: (claim["packages"], claim["names"]) for claim in record["uses"]} == {
        "an import": (["js-yaml"], ["js-yaml.dump"]),
        "a member of a result": (["zod"], ["zod.ZodError.errors", "zod.ZodString.safeParse", "zod.z.string"]),
        "a name that is absent": (["js-yaml"], ["js-yaml.old"]),
        "both": (["js-yaml", "zod"], ["js-yaml.dump", "zod.ZodString.parse", "zod.z.string"]),
    }
