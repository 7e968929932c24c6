import altair as alt
import pandas as pd

@alt.theme.register("report", enable=True)
def report() -> alt.theme.ThemeConfig:
    return {"config": {"bar": {"color": "teal"}, "view": {"stroke": "transparent"}}}

df = pd.DataFrame({"team": ["a", "b"], "q1": [3, 5], "q2": [4, 8]})
cutoff = alt.param(name="cutoff", value=3, bind=alt.binding_range(min=0, max=10, step=1))
chart = (
    alt.Chart(df).transform_fold(["q1", "q2"], as_=["quarter", "score"])
    .transform_filter(alt.datum.score >= cutoff)
    .mark_bar(cornerRadiusEnd=3).encode(x="team:N", y="score:Q", xOffset="quarter:N")
    .add_params(cutoff)
)
assert alt.theme.active == "report"
assert chart.to_dict()["config"]["bar"]["color"] == "teal"
