from packaging.version import Version


def test_normalises():
    """Version normalises "1.0-alpha1" to "1.0a1"."""
    assert str(Version("1.0-alpha1")) == "1.0a1"
