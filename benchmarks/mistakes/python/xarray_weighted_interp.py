import numpy as np
import xarray as xr

ds = xr.Dataset(
    {"rain": (("lat", "lon"), [[1.0, np.nan, 3.0], [4.0, 5.0, 6.0]])},
    coords={"lat": [0.0, 60.0], "lon": [0.0, 10.0, 20.0]},
)
filled = ds.interpolate_na(dim="lon", method="linear")
mean = filled.rain.weighted(np.cos(np.deg2rad(ds.lat))).mean(("lat", "lon"))
point = filled.interp(lat=30.0, lon=10.0)
nearest = filled.sel(lat=55, lon=18, method="nearest")
wet = filled.where(filled.rain > 3, drop=True)

assert np.isclose(mean.item(), 3.0)
assert np.isclose(point.rain.item(), 3.5)
assert nearest.rain.item() == 6
assert len(wet.to_dataframe().reset_index()) == 3
