import assert from "node:assert/strict";
import { describe, it } from "node:test";
import ms from "ms";

describe("ms", () => {
  it('ms() reads "1mo" as thirty days', () => {
    assert.equal(ms("1mo"), 30 * 24 * 60 * 60 * 1000);
  });
});
