const assert = require('node:assert/strict');
const { randomUUID } = require('node:crypto');
const Koa = require('koa');
const request = require('supertest');

const app = new Koa({ keys: [randomUUID()] });
app.use((ctx) => {
  ctx.cookies.set('theme', 'dark', { signed: true, httpOnly: true, sameSite: 'lax', maxAge: 60_000 });
  ctx.back('/home');
});
request(app.callback()).post('/theme').then((response) => {
  assert.equal(response.status, 302);
  assert.equal(response.headers.location, '/home');
  assert.equal(response.headers['set-cookie'].length, 2);
});
