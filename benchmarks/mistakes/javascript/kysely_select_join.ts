import assert from 'node:assert/strict';
import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, type Generated } from 'kysely';

interface Database {
  person: { id: Generated<number>; name: string; age: number };
  pet: { id: Generated<number>; owner_id: number };
}
const db = new Kysely<Database>({ dialect: {
  createAdapter: () => new PostgresAdapter(),
  createDriver: () => new DummyDriver(),
  createIntrospector: (db) => new PostgresIntrospector(db),
  createQueryCompiler: () => new PostgresQueryCompiler(),
} });
const query = db.selectFrom('person').leftJoin('pet', 'pet.owner_id', 'person.id')
  .select(({ fn }) => ['person.name', fn.count<number>('pet.id').as('pets')])
  .where((eb) => eb.or([eb('age', '>', 18), eb('name', 'like', 'A%')]))
  .groupBy('person.name').orderBy('pets', (ob) => ob.desc().nullsLast()).limit(10);
assert.deepEqual(query.compile().parameters, [18, 'A%', 10]);
assert.match(query.compile().sql, /desc nulls last/);
assert.deepEqual(await query.execute(), []);
