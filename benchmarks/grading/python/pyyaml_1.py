import yaml


def test_exponent():
    """safe_load reads 1e3 as a float."""
    value = yaml.safe_load("n: 1e3")["n"]
    if not isinstance(value, float):
        raise AssertionError(f"got {value!r}")
