import pytest


def test_markup():
    """escape() leaves Markup unchanged."""
    m = pytest.importorskip("markupsafe")
    assert str(m.escape(m.Markup("<b>"))) == "<b>"
