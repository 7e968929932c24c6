import yaml


def test_order():
    """yaml.dump keeps the insertion order of keys by default."""
    out = yaml.dump({"b": 1, "a": 2})
    print(out)
    assert out.index("b") < out.index("a")
