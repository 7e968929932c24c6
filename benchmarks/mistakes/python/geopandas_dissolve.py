import geopandas as gpd
from shapely import box

districts = gpd.GeoDataFrame(
    {"region": ["N", "N", "S"], "people": [100, 200, 50]},
    geometry=[box(0, 1, 1, 2), box(1, 1, 2, 2), box(0, 0, 2, 1)],
    crs="EPSG:32633",
)
regions = districts.dissolve(by="region", aggfunc="sum", as_index=False)
flood = gpd.GeoDataFrame(geometry=[box(0.5, 0.5, 1.5, 1.5)], crs=districts.crs)
affected = regions.overlay(flood, how="intersection", keep_geom_type=True)

assert regions["people"].tolist() == [300, 50]
assert affected.area.sum() == 1
assert districts.union_all(method="coverage").area == 4
assert regions.total_bounds.tolist() == [0, 0, 2, 2]
