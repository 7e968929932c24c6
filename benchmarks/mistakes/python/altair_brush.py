import altair as alt
import pandas as pd

df = pd.DataFrame({"power": [90, 120, 200], "mpg": [35, 28, 18], "origin": ["JP", "EU", "US"]})
brush = alt.selection_interval(encodings=["x"])
points = alt.Chart(df).mark_circle(size=80).encode(
    x=alt.X("power:Q").scale(zero=False).title("Horsepower"),
    y="mpg:Q",
    color=alt.when(brush).then("origin:N").otherwise(alt.value("lightgray")),
).add_params(brush)
bars = alt.Chart(df).mark_bar().encode(x="count()", y="origin:N").transform_filter(brush)
spec = (points & bars).to_dict()

assert len(spec["vconcat"]) == 2
assert spec["params"][0]["select"]["type"] == "interval"
