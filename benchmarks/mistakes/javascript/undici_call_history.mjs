import assert from 'node:assert/strict';
import { MockAgent, fetch } from 'undici';

const agent = new MockAgent({ enableCallHistory: true });
agent.disableNetConnect();
agent.get('https://api.example.test').intercept({ path: '/search', query: { q: 'tea' } }).reply(200, ['green']).times(2);
for (let i = 0; i < 2; i++) {
  const response = await fetch('https://api.example.test/search?q=tea', { dispatcher: agent });
  assert.deepEqual(await response.json(), ['green']);
}
const history = agent.getCallHistory();
assert.equal(history.calls().length, 2);
assert.equal(history.firstCall().searchParams.q, 'tea');
await agent.close();
