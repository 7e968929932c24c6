from packaging.version import Version


def test_order():
    """A dev release sorts before the alpha of the same version."""
    ok = Version("1.0.dev1") < Version("1.0a1")
    print(ok)
    assert ok == True
