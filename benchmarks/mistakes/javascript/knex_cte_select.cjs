const assert = require('node:assert/strict');
const knex = require('knex')({ client: 'pg' });

const query = knex
  .with('totals', (qb) => qb.select('user_id').sum({ total: 'amount' }).from('orders').groupBy('user_id'))
  .select('u.name', 't.total').from({ u: 'users' })
  .leftJoin('totals as t', 't.user_id', 'u.id')
  .whereILike('u.name', 'a%').whereIn('u.role', ['staff', 'guest'])
  .orderBy('t.total', 'desc', 'last').limit(5);
const { sql, bindings } = query.toSQL().toNative();
assert.match(sql, /^with "totals" as/);
assert.deepEqual(bindings, ['a%', 'staff', 'guest', 5]);
