const assert = require("node:assert");
const { test } = require("node:test");
const cookie = require("cookie");

test("serialize() throws a TypeError for an invalid sameSite", () => {
  let caught;
  try {
    cookie.serialize("a", "b", { sameSite: "sometimes" });
  } catch (error) {
    caught = error;
  }
  assert.ok(caught instanceof TypeError);
});
