import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import Koa from 'koa';
import request from 'supertest';

const app = new Koa();
app.use((ctx) => {
  if (!ctx.accepts('csv')) ctx.throw(406, 'CSV only');
  ctx.attachment('report.csv');
  ctx.vary('Accept');
  ctx.etag = 'v1';
  ctx.body = Readable.from(['id,name\n', '1,Ada\n']);
});
const response = await request(app.callback()).get('/').accept('text/csv');
assert.equal(response.text, 'id,name\n1,Ada\n');
assert.match(response.headers['content-disposition'], /report\.csv/);
assert.equal((await request(app.callback()).get('/').accept('image/png')).status, 406);
