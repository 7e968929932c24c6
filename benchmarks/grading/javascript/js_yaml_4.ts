import assert from "node:assert/strict";
import { test } from "node:test";
import yaml from "js-yaml";

interface Entry {
  day: unknown;
}

test("load() reads an ISO date as a Date", () => {
  const { day } = yaml.load("day: 2020-05-17") as Entry;
  assert.ok(day instanceof Date);
});
