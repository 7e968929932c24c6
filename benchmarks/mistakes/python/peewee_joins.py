from peewee import JOIN, CharField, ForeignKeyField, Model, SqliteDatabase, fn, prefetch

db = SqliteDatabase(":memory:", pragmas={"foreign_keys": 1})

class Author(Model):
    name = CharField(unique=True)
    class Meta:
        database = db

class Book(Model):
    title = CharField(max_length=100)
    author = ForeignKeyField(Author, backref="books", on_delete="CASCADE")
    class Meta:
        database = db

db.create_tables([Author, Book])
with db.atomic():
    ada = Author.create(name="Ada")
    Author.get_or_create(name="Bob")
    Book.bulk_create([Book(title=t, author=ada) for t in "AB"], batch_size=50)
counts = Author.select(Author.name, fn.COUNT(Book.id).alias("n")).join(Book, JOIN.LEFT_OUTER).group_by(Author.name).order_by(Author.name)
assert list(counts.tuples()) == [("Ada", 2), ("Bob", 0)]
assert len(prefetch(Author.select().order_by(Author.id), Book.select())[0].books) == 2
