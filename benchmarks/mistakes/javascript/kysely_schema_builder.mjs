import assert from 'node:assert/strict';
import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from 'kysely';

const db = new Kysely({ dialect: {
  createAdapter: () => new SqliteAdapter(),
  createDriver: () => new DummyDriver(),
  createIntrospector: (db) => new SqliteIntrospector(db),
  createQueryCompiler: () => new SqliteQueryCompiler(),
} });
const table = db.schema.createTable('post').ifNotExists()
  .addColumn('id', 'integer', (col) => col.primaryKey().autoIncrement())
  .addColumn('author_id', 'integer', (col) => col.references('author.id').onDelete('cascade').notNull())
  .addColumn('created', 'text', (col) => col.defaultTo(sql`CURRENT_TIMESTAMP`)).compile();
const raw = sql`select * from ${sql.table('post')} where id in (${sql.join([1, 2])})`.compile(db);
assert.match(table.sql, /on delete cascade/);
assert.deepEqual(raw.parameters, [1, 2]);
