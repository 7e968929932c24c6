import zarr
from zarr.storage import MemoryStore

store = MemoryStore()
root = zarr.group(store=store, overwrite=True)
station = root.create_group("station", attributes={"city": "Oslo"})
temp = station.create_array("temp", shape=(4,), chunks=(2,), dtype="f4")
temp[:] = [1, 2, 3, 4]
temp.attrs.update({"units": "degC"})
zarr.consolidate_metadata(store)
loaded = zarr.open_consolidated(store, mode="r")

assert list(loaded.group_keys()) == ["station"]
assert loaded["station/temp"].attrs["units"] == "degC"
assert {name for name, _ in loaded.members(max_depth=None)} == {"station", "station/temp"}
