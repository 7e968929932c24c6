import numpy as np
import statsmodels.api as sm
from statsmodels.stats.multitest import multipletests

rng = np.random.default_rng(3)
X = sm.add_constant(rng.normal(size=(500, 2)))
y = rng.binomial(1, 1 / (1 + np.exp(-X @ [0.2, 1.5, 0.0])))
logit = sm.Logit(y, X).fit(disp=False, maxiter=100)
glm = sm.GLM(y, X, family=sm.families.Binomial(link=sm.families.links.Logit())).fit()
effects = logit.get_margeff(at="overall", method="dydx")
reject, adjusted, _, _ = multipletests(logit.pvalues, alpha=0.05, method="fdr_bh")

assert np.allclose(logit.params, glm.params, atol=1e-4)
assert effects.margeff[0] > 0 and reject[1]
assert logit.pred_table(threshold=0.5).sum() == 500
