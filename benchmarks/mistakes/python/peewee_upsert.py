from peewee import EXCLUDED, CharField, IntegerField, Model, SqliteDatabase, fn
from playhouse.shortcuts import model_to_dict

db = SqliteDatabase(":memory:")

class Stock(Model):
    sku = CharField(primary_key=True)
    quantity = IntegerField(default=0)
    class Meta:
        database = db
        table_name = "stock"

Stock.create_table(safe=True)
Stock.insert_many([("a", 1), ("b", 4)], fields=[Stock.sku, Stock.quantity]).execute()
Stock.insert(sku="a", quantity=5).on_conflict(conflict_target=[Stock.sku], update={Stock.quantity: Stock.quantity + EXCLUDED.quantity}).execute()
ranked = Stock.select(Stock.sku, fn.RANK().over(order_by=[Stock.quantity.desc()]).alias("place")).dicts()
assert model_to_dict(Stock.get_by_id("a")) == {"sku": "a", "quantity": 6}
assert {row["sku"]: row["place"] for row in ranked} == {"a": 1, "b": 2}
assert Stock.get_or_none(Stock.sku == "z") is None
