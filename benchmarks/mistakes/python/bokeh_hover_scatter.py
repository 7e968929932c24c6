from bokeh.embed import file_html
from bokeh.models import ColumnDataSource, HoverTool
from bokeh.plotting import figure
from bokeh.resources import CDN
from bokeh.transform import factor_cmap

source = ColumnDataSource(data={"x": [1, 2, 3], "y": [4, 6, 5], "kind": ["a", "b", "a"]})
p = figure(width=500, height=300, title="Samples", tools="pan,wheel_zoom,reset")
dots = p.scatter("x", "y", source=source, size=12, marker="circle", legend_field="kind", color=factor_cmap("kind", ["navy", "orange"], ["a", "b"]))
p.add_tools(HoverTool(renderers=[dots], tooltips=[("y", "@y{0.0}")]))
p.legend.location = "top_left"
source.stream({"x": [4], "y": [7], "kind": ["b"]}, rollover=10)

assert len(source.data["x"]) == 4
assert p.select_one({"type": HoverTool}).renderers == [dots]
assert "<title>Report</title>" in file_html(p, CDN, "Report")
