import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

rng = np.random.default_rng(1)
df = pd.DataFrame({"x": rng.normal(size=200), "group": rng.choice(["a", "b"], 200)})
df["y"] = 1 + 2 * df.x + (df.group == "b") * 3 + rng.normal(scale=0.3, size=200)
model = smf.ols("y ~ x + C(group)", data=df)
fit = model.fit(cov_type="HC3")
forecast = fit.get_prediction(pd.DataFrame({"x": [1.0], "group": ["b"]})).summary_frame(alpha=0.05)
anova = sm.stats.anova_lm(model.fit(), typ=2)

assert abs(fit.params["x"] - 2) < 0.1
assert abs(forecast["mean"].iloc[0] - 6) < 0.3
assert anova.loc["C(group)", "PR(>F)"] < 0.001
assert "R-squared" in fit.summary().as_text()
