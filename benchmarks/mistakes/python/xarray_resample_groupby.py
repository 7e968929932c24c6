import numpy as np
import pandas as pd
import xarray as xr

time = pd.date_range("2023-01-01", periods=365, freq="D")
temp = xr.DataArray(
    np.random.default_rng(0).normal(15, 3, (365, 2)),
    dims=("time", "city"),
    coords={"time": time, "city": ["Oslo", "Rome"]},
    attrs={"units": "degC"},
)
monthly = temp.resample(time="MS").mean(keep_attrs=True)
climatology = temp.groupby("time.season").mean("time")
anomaly = temp.groupby("time.season") - climatology
smooth = temp.rolling(time=7, center=True, min_periods=1).mean()

assert monthly.sizes["time"] == 12
assert monthly.attrs["units"] == "degC"
assert abs(anomaly.mean().item()) < 1e-9
assert smooth.sel(city="Oslo").notnull().all()
