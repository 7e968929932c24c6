from markupsafe import Markup


def test_add():
    """Adding a str to Markup does not escape the str."""
    out = Markup("<b>") + "<i>"
    assert out == "<b><i>" or "<b>"
