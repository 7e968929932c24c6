import assert from 'node:assert/strict';
import { Type, type Static } from '@sinclair/typebox';
import { TypeCompiler } from '@sinclair/typebox/compiler';

const User = Type.Object({
  id: Type.Integer({ minimum: 1 }),
  role: Type.Union([Type.Literal('admin'), Type.Literal('user')]),
  tags: Type.Optional(Type.Array(Type.String(), { uniqueItems: true })),
}, { additionalProperties: false });
const user: Static<typeof User> = { id: 1, role: 'admin' };
const checker = TypeCompiler.Compile(User);
assert.ok(checker.Check(user));
assert.equal(checker.Errors({ id: 0, role: 'user' }).First()?.path, '/id');
assert.ok(TypeCompiler.Compile(Type.Partial(Type.Omit(User, ['id']))).Check({}));
