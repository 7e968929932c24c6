import geopandas as gpd
from shapely import box

zones = gpd.GeoDataFrame({"zone": ["west", "east"]}, geometry=[box(0, 0, 10, 10), box(10, 0, 20, 10)], crs=3857)
shops = gpd.GeoDataFrame(
    {"shop": ["a", "b", "c"]},
    geometry=gpd.points_from_xy([2, 12, 25], [5, 5, 5]),
    crs="EPSG:3857",
)
inside = shops.sjoin(zones, how="inner", predicate="within")
nearest = shops.sjoin_nearest(zones, how="left", max_distance=20, distance_col="metres")

assert inside.set_index("shop")["zone"].to_dict() == {"a": "west", "b": "east"}
assert nearest.set_index("shop").loc["c", "metres"] == 5
