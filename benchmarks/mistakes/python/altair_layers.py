from pathlib import Path
import altair as alt
import pandas as pd

df = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=10), "price": range(10)})
base = alt.Chart(df).encode(x=alt.X("date:T").axis(format="%b %d"))
raw = base.mark_point(filled=True).encode(y="price:Q", tooltip=["date:T", "price:Q"])
trend = base.transform_window(avg="mean(price)", frame=[-2, 0]).mark_line(color="red").encode(y="avg:Q")
chart = alt.layer(raw, trend).properties(width=400, title=alt.Title("Price", subtitle="3-day mean"))
chart = chart.interactive().configure_axis(grid=False)
chart.save("price.html")

assert chart.to_dict()["layer"][1]["mark"]["type"] == "line"
assert "vegaEmbed" in Path("price.html").read_text()
