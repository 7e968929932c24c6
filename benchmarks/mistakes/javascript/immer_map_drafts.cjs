const assert = require('node:assert/strict');
const { Immer, current, enableMapSet, original } = require('immer');

enableMapSet();
const immer = new Immer({ autoFreeze: false });
const base = { users: new Map([[1, { roles: new Set(['reader']) }]]) };
const draft = immer.createDraft(base);
draft.users.get(1).roles.add('editor');
assert.equal(original(draft), base);
assert.equal(current(draft).users.get(1).roles.size, 2);
const next = immer.finishDraft(draft);
assert.ok(next.users.get(1).roles.has('editor'));
assert.equal(base.users.get(1).roles.size, 1);
