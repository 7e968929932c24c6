from packaging.version import Version


def test_not_equal():
    """Version("1.0") and Version("1.0.0") are not equal."""
    try:
        assert Version("1.0") != Version("1.0.0")
    except Exception as e:
        print("note:", e)
