from peewee import BooleanField, Model, TextField
from playhouse.migrate import SqliteMigrator, migrate
from playhouse.sqlite_ext import JSONField, SqliteExtDatabase

db = SqliteExtDatabase(":memory:")

class Event(Model):
    name = TextField()
    payload = JSONField(default=dict)
    class Meta:
        database = db

db.create_tables([Event])
Event.create(name="login", payload={"user": {"id": 7}})
migrator = SqliteMigrator(db)
migrate(migrator.add_column("event", "seen", BooleanField(null=True)), migrator.add_index("event", ("name",), False))

assert Event.select().where(Event.payload["user"]["id"] == 7).count() == 1
assert "seen" in [column.name for column in db.get_columns("event")]
