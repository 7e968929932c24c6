import numpy as np
import trimesh

box = trimesh.creation.box()
mesh = trimesh.Trimesh(vertices=box.vertices, faces=np.vstack([box.faces, box.faces[:2]]), process=False)
mesh.update_faces(mesh.unique_faces())
mesh.update_faces(mesh.nondegenerate_faces())
mesh.remove_unreferenced_vertices()
mesh.merge_vertices()
mesh.fix_normals()
points, face_index = trimesh.sample.sample_surface(mesh, 100, seed=0)

assert len(mesh.faces) == 12 and mesh.is_volume
assert len(mesh.subdivide().faces) == 48
assert len(mesh.split(only_watertight=True)) == 1
assert points.shape == (100, 3)
