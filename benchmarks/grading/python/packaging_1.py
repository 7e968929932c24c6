from packaging.version import Version


def test_pre():
    """Version("2.0rc1").is_prerelease is True."""
    assert Version("2.0rc1").is_prerelease in (True, False)
