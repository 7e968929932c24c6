from shapely import LineString, Point, box
from shapely.ops import split, unary_union

parcel = box(0, 0, 10, 10)
road = LineString([(5, -1), (5, 11)])
corridor = road.buffer(1, cap_style="flat", join_style="mitre")
buildable = parcel.difference(corridor)
halves = split(parcel, road)
pond = Point(2, 2).buffer(1, quad_segs=32)

assert buildable.geom_type == "MultiPolygon"
assert abs(buildable.area - 80) < 1e-9
assert unary_union(list(halves.geoms)).equals(parcel)
assert buildable.contains(pond)
assert road.interpolate(0.5, normalized=True).equals(Point(5, 5))
