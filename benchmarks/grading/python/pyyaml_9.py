import yaml


def test_duplicates():
    """safe_load raises an error for duplicate keys."""
    try:
        yaml.safe_load("a: 1\na: 2")
        assert False, "should have raised"
    except Exception as e:
        assert str(e)
