import io
import matplotlib
matplotlib.use("Agg")
import pandas as pd
import seaborn.objects as so

df = pd.DataFrame({"dose": [1, 2, 3, 4] * 2, "effect": [2, 4, 5, 8, 1, 2, 2, 3], "drug": list("AAAABBBB")})
plot = (
    so.Plot(df, x="dose", y="effect", color="drug")
    .add(so.Dot(pointsize=6))
    .add(so.Line(linestyle="--"), so.PolyFit(order=1))
    .scale(color="colorblind")
    .label(x="Dose (mg)", title="Response")
    .layout(size=(5, 3))
)
buffer = io.BytesIO()
plot.save(buffer, format="png", bbox_inches="tight")

assert buffer.getvalue().startswith(b"\x89PNG")
