import pytest


def test_removed():
    """markupsafe no longer has soft_unicode, so importing it raises ImportError."""
    with pytest.raises(ImportError, match="soft_unicode"):
        from markupsafe import soft_unicode
