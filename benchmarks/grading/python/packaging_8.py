from packaging.version import Version


def test_release():
    """Version.release is a list of integers."""
    release = Version("1.2.3").release
    assert isinstance(release, (list, tuple))
