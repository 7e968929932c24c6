import tempfile
from pathlib import Path
import geopandas as gpd

points = gpd.GeoSeries.from_wkt(["POINT (13.40 52.52)", "POINT (13.06 52.39)"], crs=4326)
cities = gpd.GeoDataFrame({"name": ["Berlin", "Potsdam"]}, geometry=points)
metric = cities.to_crs(cities.estimate_utm_crs())
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "cities.gpkg"
    metric.to_file(path, layer="cities", driver="GPKG")
    layers = gpd.list_layers(path)
    loaded = gpd.read_file(path, layer="cities", where="name = 'Berlin'")

assert layers["name"].tolist() == ["cities"]
assert loaded.crs.to_epsg() == 32633
assert 20_000 < metric.distance(loaded.geometry.iloc[0]).max() < 35_000
assert list(cities.get_coordinates().columns) == ["x", "y"]
