from packaging.version import Version


def test_local():
    """Version.local is None when the version has no local segment."""
    assert Version("1.2.3").local is None
