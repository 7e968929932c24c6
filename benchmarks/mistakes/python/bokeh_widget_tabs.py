from bokeh.embed import components
from bokeh.layouts import column
from bokeh.models import ColumnDataSource, DataTable, Slider, TableColumn, TabPanel, Tabs
from bokeh.plotting import figure

source = ColumnDataSource({"x": [1, 2, 3], "y": [2, 5, 3]})
p = figure(height=250, sizing_mode="stretch_width")
line = p.line("x", "y", source=source, line_width=2)
slider = Slider(start=1, end=10, value=2, step=1, title="Width")
slider.js_link("value", line.glyph, "line_width")
table = DataTable(source=source, columns=[TableColumn(field="y", title="Value")], index_position=None)
tabs = Tabs(tabs=[TabPanel(child=column(slider, p), title="Plot"), TabPanel(child=table, title="Data")])
script, div = components(tabs)

assert "change:value" in slider.js_property_callbacks
assert "<script" in script and "<div" in div
