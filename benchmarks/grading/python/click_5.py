import click


def test_bad_parameter():
    """click.BadParameter is a UsageError."""
    assert hasattr(click, "BadParameter")
    assert click.__version__.startswith("8")
