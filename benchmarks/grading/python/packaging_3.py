from packaging.version import parse


def test_legacy():
    """parse() accepts a string that is not PEP 440 and returns a LegacyVersion."""
    result = parse("french toast")
    assert type(result).__name__ == "LegacyVersion"
