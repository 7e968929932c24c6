import io
import trimesh

ball = trimesh.creation.icosphere(subdivisions=2, radius=1.0)
ball.visual.vertex_colors = [255, 0, 0, 255]
post = trimesh.creation.cylinder(radius=0.2, height=2, sections=16)
scene = trimesh.Scene()
scene.add_geometry(post, geom_name="post")
scene.add_geometry(ball, geom_name="ball", transform=trimesh.transformations.translation_matrix([0, 0, 2]))
loaded = trimesh.load_scene(io.BytesIO(scene.export(file_type="glb")), file_type="glb")
merged = loaded.to_mesh()

assert set(loaded.geometry) == {"post", "ball"}
assert len(merged.faces) == len(ball.faces) + len(post.faces)
assert merged.bounds[1][2] > 2.9
