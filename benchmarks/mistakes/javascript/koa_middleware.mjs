import assert from 'node:assert/strict';
import Koa from 'koa';
import request from 'supertest';

const app = new Koa({ asyncLocalStorage: true });
app.use(async (ctx, next) => {
  ctx.state.user = ctx.get('x-user') || 'guest';
  await next();
  ctx.set('X-Served-By', 'koa');
});
app.use((ctx) => {
  ctx.assert(ctx.query.q, 400, 'q is required');
  ctx.body = { q: ctx.query.q, user: app.currentContext.state.user };
});
const response = await request(app.callback()).get('/?q=tea').set('x-user', 'ada');
assert.deepEqual(response.body, { q: 'tea', user: 'ada' });
assert.equal(response.headers['x-served-by'], 'koa');
assert.equal((await request(app.callback()).get('/')).status, 400);
