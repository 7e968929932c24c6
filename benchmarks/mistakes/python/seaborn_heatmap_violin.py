import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

df = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), columns=list("abc"))
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3))
sns.heatmap(df.corr(), annot=True, fmt=".2f", cmap="vlag", vmin=-1, vmax=1, square=True, ax=left)
sns.violinplot(data=df.melt(), x="variable", y="value", hue="variable", density_norm="width", inner="quart", bw_adjust=0.8, fill=False, ax=right)
sns.despine(ax=right)
fig.tight_layout()

assert len(left.texts) == 9
assert right.get_ylabel() == "value"
assert not right.spines["top"].get_visible()
