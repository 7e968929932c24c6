import assert from 'node:assert/strict';
import { H3, HTTPError, defineHandler, getCookie, setCookie } from 'h3';

const app = new H3();
app.use((event, next) => {
  event.context.visits = Number(getCookie(event, 'visits') ?? 0) + 1;
  return next();
});
app.get('/', defineHandler((event) => {
  setCookie(event, 'visits', String(event.context.visits), { httpOnly: true, sameSite: 'lax' });
  return 'welcome';
}));
app.get('/old', () => { throw new HTTPError({ status: 410, message: 'Gone' }); });
const response = await app.request('/', { headers: { cookie: 'visits=2' } });
assert.match(response.headers.get('set-cookie'), /visits=3/);
assert.equal((await app.request('/old')).status, 410);
