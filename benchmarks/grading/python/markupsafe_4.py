from markupsafe import Markup


def test_strip():
    """Markup.striptags removes tags."""
    out = Markup("<b>hi</b>").striptags()
    return out == "hi"
