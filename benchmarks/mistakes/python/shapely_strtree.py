import shapely
from shapely import Point, STRtree

stops = shapely.points([(0, 0), (2, 2), (5, 5), (9, 9)])
tree = STRtree(stops, node_capacity=10)

inside = tree.query(shapely.box(1, 1, 6, 6), predicate="contains")
walkable = tree.query(Point(0, 1), predicate="dwithin", distance=2.5)
index, distance = tree.query_nearest(Point(9, 8), return_distance=True, all_matches=False)

assert sorted(inside.tolist()) == [1, 2]
assert sorted(walkable.tolist()) == [0, 1]
assert index.tolist() == [3] and distance[0] == 1
