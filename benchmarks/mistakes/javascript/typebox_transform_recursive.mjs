import assert from 'node:assert/strict';
import { FormatRegistry, Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';

FormatRegistry.Set('slug', (value) => /^[a-z-]+$/.test(value));
const Timestamp = Type.Transform(Type.Number()).Decode((ms) => new Date(ms)).Encode((date) => date.getTime());
const Post = Type.Object({ slug: Type.String({ format: 'slug' }), created: Timestamp });
const Tree = Type.Recursive((This) => Type.Object({ name: Type.String(), children: Type.Array(This) }), { $id: 'Tree' });
const post = Value.Decode(Post, { slug: 'hello-world', created: 0 });
assert.equal(post.created.getUTCFullYear(), 1970);
assert.equal(Value.Encode(Post, post).created, 0);
assert.ok(Value.Check(Tree, { name: 'root', children: [{ name: 'leaf', children: [] }] }));
