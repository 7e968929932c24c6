import assert from 'node:assert/strict';
import { MockAgent, RetryAgent } from 'undici';

const mock = new MockAgent();
mock.disableNetConnect();
const pool = mock.get('https://api.example.test');
pool.intercept({ path: '/status', method: 'GET' }).reply(503, 'busy');
pool.intercept({ path: '/status', method: 'GET' }).reply(200, 'ready');
const agent = new RetryAgent(mock, { maxRetries: 3, minTimeout: 10, maxTimeout: 50, statusCodes: [503] });
const response = await agent.request({ origin: 'https://api.example.test', path: '/status', method: 'GET' });
assert.equal(response.statusCode, 200);
assert.equal(await response.body.text(), 'ready');
await agent.close();
