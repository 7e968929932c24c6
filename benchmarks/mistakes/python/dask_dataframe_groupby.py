import tempfile
import dask.dataframe as dd
import pandas as pd

pdf = pd.DataFrame({"shop": ["a", "b"] * 50, "units": range(100), "price": 2.0})
ddf = dd.from_pandas(pdf, npartitions=4)
ddf = ddf.assign(revenue=ddf.units * ddf.price).repartition(npartitions=2)
with tempfile.TemporaryDirectory() as folder:
    ddf.to_parquet(folder, write_index=False, compression="snappy")
    loaded = dd.read_parquet(folder, columns=["shop", "revenue"], filters=[("revenue", ">", 0)])
    totals = loaded.groupby("shop").agg({"revenue": "sum"}).compute()

assert totals.loc["b", "revenue"] == 5000
assert ddf.map_partitions(len).compute().sum() == 100
