import numpy as np
import pandas as pd
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.seasonal import STL

index = pd.date_range("2015-01-01", periods=96, freq="MS")
t = np.arange(96)
noise = np.random.default_rng(0).normal(size=96)
sales = pd.Series(50 + 0.5 * t + 5 * np.sin(2 * np.pi * t / 12) + noise, index=index)
parts = STL(sales, period=12, robust=True).fit()
fit = ARIMA(sales - parts.seasonal, order=(1, 1, 0), trend="t").fit()
forecast = fit.get_forecast(steps=6)

assert np.allclose(parts.trend + parts.seasonal + parts.resid, sales)
assert forecast.conf_int(alpha=0.1).shape == (6, 2)
assert forecast.predicted_mean.index[0] == pd.Timestamp("2023-01-01")
assert np.isfinite(fit.aic)
