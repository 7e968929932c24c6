import io
import numpy as np
import trimesh

mesh = trimesh.creation.box(extents=(1, 2, 3))
mesh.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [0, 0, 1]))
mesh.apply_translation([5, 0, 0])
loaded = trimesh.load_mesh(io.BytesIO(mesh.export(file_type="stl")), file_type="stl")

assert loaded.is_watertight and loaded.euler_number == 2
assert np.isclose(loaded.volume, 6)
assert np.allclose(loaded.center_mass, [5, 0, 0])
assert np.allclose(loaded.bounding_box.extents, [2, 1, 3])
