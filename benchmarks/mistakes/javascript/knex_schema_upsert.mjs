import assert from 'node:assert/strict';
import knex from 'knex';

const db = knex({ client: 'pg' });
const ddl = db.schema.createTable('users', (table) => {
  table.increments('id');
  table.string('email', 120).notNullable();
  table.jsonb('settings').defaultTo('{}');
  table.timestamps(true, true);
  table.unique(['email'], { indexName: 'users_email_uq' });
}).toString();
const upsert = db('users').insert({ email: 'a@example.com', settings: '{}' }).onConflict('email').merge(['settings']).returning('id').toString();
assert.match(ddl, /users_email_uq/);
assert.match(upsert, /on conflict \("email"\) do update/);
