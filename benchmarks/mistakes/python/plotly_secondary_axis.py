import plotly.graph_objects as go
from plotly.subplots import make_subplots

months = ["Jan", "Feb", "Mar"]
fig = make_subplots(rows=1, cols=1, specs=[[{"secondary_y": True}]])
fig.add_trace(go.Bar(x=months, y=[10, 14, 12], name="Revenue", marker_color="steelblue"), secondary_y=False)
fig.add_trace(go.Scatter(x=months, y=[0.2, 0.3, 0.25], name="Margin", mode="lines+markers"), secondary_y=True)
fig.update_yaxes(title_text="Margin", tickformat=".0%", secondary_y=True)
fig.update_layout(hovermode="x unified", barcornerradius=6, margin=dict(l=20, r=20, t=30, b=20))
html = fig.to_html(full_html=False, include_plotlyjs=False, div_id="sales", config={"displayModeBar": False})

assert fig.data[1].yaxis == "y2"
assert len(list(fig.select_traces(selector={"type": "bar"}))) == 1
assert 'id="sales"' in html
