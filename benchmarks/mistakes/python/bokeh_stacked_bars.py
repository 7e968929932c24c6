from bokeh.embed import json_item
from bokeh.models import NumeralTickFormatter, Span
from bokeh.palettes import Category10
from bokeh.plotting import figure

data = {"fruit": ["Apple", "Pear"], "2023": [200, 100], "2024": [500, 300]}
years = ["2023", "2024"]
p = figure(x_range=data["fruit"], height=300, toolbar_location=None)
bars = p.vbar_stack(years, x="fruit", width=0.8, color=Category10[3][:2], source=data, legend_label=years)
p.add_layout(Span(location=450, dimension="width", line_dash="dashed"))
p.yaxis.formatter = NumeralTickFormatter(format="0,0")
p.legend.click_policy = "hide"
p.y_range.start = 0

assert [bar.name for bar in bars] == years
assert json_item(p, "chart")["target_id"] == "chart"
