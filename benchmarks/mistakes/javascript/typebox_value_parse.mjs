import assert from 'node:assert/strict';
import { Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';

const Config = Type.Object({ port: Type.Number({ default: 3000 }), debug: Type.Boolean({ default: false }) });
const config = Value.Parse(Config, { port: '8080', extra: true });
const edits = Value.Diff(Value.Create(Config), config);
assert.deepEqual(config, { port: 8080, debug: false });
assert.deepEqual(edits, [{ type: 'update', path: '/port', value: 8080 }]);
assert.ok(Value.Equal(Value.Patch(Value.Create(Config), edits), config));
