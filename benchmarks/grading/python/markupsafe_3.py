import markupsafe


def test_unescape():
    """Markup.unescape returns Markup."""
    out = [markupsafe.Markup(s).unescape() for s in ("&lt;", "&amp;")]
    assert (isinstance(o, markupsafe.Markup) for o in out)
