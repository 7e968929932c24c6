import numpy as np
import zarr

array = zarr.zeros((2, 4), chunks=(2, 2), dtype="i8")
array[:] = np.arange(8).reshape(2, 4)
array.append(np.arange(8, 16).reshape(2, 4), axis=0)
array.resize((6, 4))
array.set_coordinate_selection(([5], [3]), [99])

assert array.shape == (6, 4) and array.nchunks == 6
assert array.oindex[[0, 2], [1, 3]].tolist() == [[1, 3], [9, 11]]
assert array.vindex[[0, 5], [1, 3]].tolist() == [1, 99]
assert array.blocks[1, 0].tolist() == [[8, 9], [12, 13]]
