import pandas as pd
import plotly.express as px

df = pd.DataFrame({
    "city": ["Paris", "Lyon"] * 2, "year": [2023, 2023, 2024, 2024],
    "lat": [48.85, 45.76] * 2, "lon": [2.35, 4.83] * 2, "visits": [40, 10, 48, 12],
})
fig = px.scatter_map(df, lat="lat", lon="lon", size="visits", hover_name="city", animation_frame="year", zoom=4, map_style="white-bg")
fig.update_layout(map_center={"lat": 47, "lon": 3}, height=400)

assert fig.data[0].type == "scattermap"
assert [frame.name for frame in fig.frames] == ["2023", "2024"]
assert fig.to_dict()["layout"]["map"]["zoom"] == 4
