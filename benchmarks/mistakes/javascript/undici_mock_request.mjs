import assert from 'node:assert/strict';
import { MockAgent, request } from 'undici';

const agent = new MockAgent();
agent.disableNetConnect();
agent.get('https://api.example.test')
  .intercept({ path: '/users', method: 'POST', body: JSON.stringify({ name: 'Ada' }) })
  .reply(201, { id: 1 }, { headers: { 'content-type': 'application/json' } });
const { statusCode, body } = await request('https://api.example.test/users', {
  dispatcher: agent, method: 'POST', body: JSON.stringify({ name: 'Ada' }), headersTimeout: 1000,
});
assert.equal(statusCode, 201);
assert.deepEqual(await body.json(), { id: 1 });
agent.assertNoPendingInterceptors();
await agent.close();
