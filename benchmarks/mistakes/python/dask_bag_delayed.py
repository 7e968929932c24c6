import json
import dask
import dask.bag as db

@dask.delayed(pure=True)
def load(page):
    return [json.dumps({"level": "error" if i % 2 else "info", "ms": page * 10 + i}) for i in range(4)]

events = db.from_delayed([load(page) for page in range(3)]).map(json.loads)
counts = events.pluck("level").frequencies(sort=True)
slowest = events.filter(lambda e: e["level"] == "error").pluck("ms").topk(2)
counts, slowest = dask.compute(counts, slowest, scheduler="synchronous")

assert dict(counts) == {"info": 6, "error": 6}
assert slowest == [23, 21]
