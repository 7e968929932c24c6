import dask
import dask.array as da
import numpy as np

x = da.random.default_rng(0).normal(size=(200, 100), chunks=(50, 50))
centred = (x - x.mean(axis=0)).rechunk({0: 100, 1: -1}).persist()
smooth = centred.map_overlap(lambda b: (np.roll(b, 1, 0) + b + np.roll(b, -1, 0)) / 3, depth={0: 1, 1: 0}, boundary="reflect", dtype=float)
with dask.config.set(scheduler="threads", num_workers=2):
    raw_std, smooth_std = dask.compute(centred.std(), smooth.std())

assert centred.numblocks == (2, 1)
assert smooth.shape == x.shape
assert smooth_std < raw_std
