from pathlib import Path
import matplotlib
matplotlib.use("Agg")
import numpy as np
import pandas as pd
import seaborn as sns

df = pd.DataFrame({"day": ["Mon", "Tue"] * 30, "shop": ["A"] * 30 + ["B"] * 30})
df["sales"] = np.random.default_rng(0).normal(100, 10, 60)
sns.set_theme(style="whitegrid", context="notebook")
grid = sns.catplot(data=df, x="day", y="sales", hue="day", col="shop", kind="bar", errorbar="sd", capsize=0.1, height=3, legend=False)
grid.set_axis_labels("Day", "Sales").set_titles("Shop {col_name}")
grid.refline(y=100, linestyle="--")
grid.savefig("facets.png", dpi=60)

assert grid.axes_dict["A"].get_title() == "Shop A"
assert Path("facets.png").stat().st_size > 0
