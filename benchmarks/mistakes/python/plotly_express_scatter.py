import pandas as pd
import plotly.express as px
import plotly.io as pio

df = pd.DataFrame({"gdp": [1e3, 1e4, 5e4, 8e4], "life": [60, 70, 80, 82], "region": list("AABB")})
fig = px.scatter(df, x="gdp", y="life", color="region", log_x=True, labels={"life": "Life expectancy"}, template="plotly_white")
fig.update_traces(marker=dict(size=12, line=dict(width=1, color="black")))
fig.update_layout(title=dict(text="Health", subtitle=dict(text="By region")), legend=dict(orientation="h"))
fig.add_hline(y=75, line_dash="dot", annotation_text="Target")
restored = pio.from_json(fig.to_json())

assert [trace.name for trace in restored.data] == ["A", "B"]
assert restored.layout.xaxis.type == "log"
assert len(fig.layout.shapes) == 1
