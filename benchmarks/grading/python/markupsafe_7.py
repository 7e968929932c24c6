from markupsafe import escape


def assert_escapes(text, expected):
    assert str(escape(text)) == expected


def test_quote():
    """escape() turns a double quote into &quot;."""
    assert_escapes('"', "&quot;")
