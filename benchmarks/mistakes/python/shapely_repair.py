import json
import shapely
from shapely.validation import explain_validity

bowtie = shapely.from_wkt("POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))")
fixed = shapely.make_valid(bowtie, method="structure", keep_collapsed=False)
oriented = shapely.orient_polygons(fixed, exterior_cw=False)
dense = oriented.segmentize(max_segment_length=0.5)
simple = dense.simplify(0.01, preserve_topology=True)

assert "Self-intersection" in explain_validity(bowtie)
assert fixed.is_valid and abs(simple.area - 2) < 1e-6
assert all(part.exterior.is_ccw for part in oriented.geoms)
assert json.loads(shapely.to_geojson(simple))["type"] == "MultiPolygon"
