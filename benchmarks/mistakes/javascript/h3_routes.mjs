import assert from 'node:assert/strict';
import { H3, getQuery, getRouterParam, readBody } from 'h3';

const app = new H3();
app.get('/users/:id', (event) => ({ id: getRouterParam(event, 'id'), view: getQuery(event).view }));
app.post('/users', async (event) => {
  event.res.status = 201;
  return { created: (await readBody(event)).name };
});
assert.deepEqual(await (await app.request('/users/7?view=full')).json(), { id: '7', view: 'full' });
const response = await app.request('/users', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"name":"Ada"}' });
assert.equal(response.status, 201);
assert.deepEqual(await response.json(), { created: 'Ada' });
