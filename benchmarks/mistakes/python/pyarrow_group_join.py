import pyarrow as pa
import pyarrow.compute as pc

orders = pa.table({"customer_id": [1, 2, 1, 3], "amount": [10.0, 25.0, 30.0, None]})
customers = pa.table({"customer_id": [1, 2, 3], "name": ["ada", "bob", "cy"]})

totals = (
    orders.filter(pc.field("amount").is_valid())
    .group_by("customer_id")
    .aggregate([("amount", "sum"), ("amount", "count")])
    .join(customers, keys="customer_id", join_type="inner")
    .sort_by([("amount_sum", "descending")])
)
totals = totals.append_column("label", pc.utf8_upper(totals["name"]))
totals = totals.drop_columns(["name"]).rename_columns({"amount_sum": "total"})

assert totals["total"].to_pylist() == [40.0, 25.0]
assert totals.to_pylist()[0]["label"] == "ADA"
