import assert from "node:assert/strict";
import { test } from "node:test";
import dotenv from "dotenv";

test("parse() does not change process.env", () => {
  dotenv.parse("PROOF_COLOUR=teal");
  assert.equal(process.env.PROOF_COLOUR, undefined);
});
