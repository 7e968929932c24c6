import assert from 'node:assert/strict';
import { CamelCasePlugin, DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from 'kysely';

const statements = [];
const db = new Kysely({
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
  plugins: [new CamelCasePlugin()],
  log: (event) => { statements.push(event.query.sql); },
});
const trx = await db.startTransaction().setIsolationLevel('serializable').execute();
await trx.insertInto('stockItem').values({ sku: 'a', unitCount: 2 })
  .onConflict((oc) => oc.column('sku').doUpdateSet((eb) => ({ unitCount: eb.ref('excluded.unitCount') })))
  .returningAll().executeTakeFirst();
await trx.commit().execute();
await db.destroy();
assert.ok(statements.some((sql) => sql.includes('"unit_count" = "excluded"."unit_count"')));
