import numpy as np
import xarray as xr

coarse = xr.Dataset({"height": ("x", np.arange(3.0))}, coords={"x": [0, 10, 20]})
fine = xr.Dataset({"height": ("x", np.arange(5.0))}, coords={"x": [0, 5, 10, 15, 20]})
tree = xr.DataTree.from_dict({"/model/coarse": coarse, "/model/fine": fine})

doubled = tree.map_over_datasets(lambda ds: ds * 2)
means = tree.mean(dim="x")

assert set(tree["model"].children) == {"coarse", "fine"}
assert [node.path for node in tree.leaves] == ["/model/coarse", "/model/fine"]
assert doubled["model/fine"].to_dataset()["height"].max().item() == 8
assert means["model/coarse"]["height"].item() == 1
