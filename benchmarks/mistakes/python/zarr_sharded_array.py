import tempfile
import numpy as np
import zarr
from zarr.codecs import BloscCodec

with tempfile.TemporaryDirectory() as folder:
    array = zarr.create_array(
        store=f"{folder}/image.zarr", shape=(100, 100), chunks=(10, 10), shards=(50, 50), dtype="int32",
        compressors=BloscCodec(cname="zstd", clevel=3, shuffle="bitshuffle"), fill_value=0, dimension_names=("y", "x"),
    )
    array[:] = np.arange(10_000, dtype="int32").reshape(100, 100)
    loaded = zarr.open_array(f"{folder}/image.zarr", mode="r")
    assert loaded[3, 7] == 307
    assert loaded.shards == (50, 50) and loaded.chunks == (10, 10)
    assert loaded.nbytes_stored() < loaded.nbytes
