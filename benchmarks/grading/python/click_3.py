import click
import pytest


def test_clamp():
    """FloatRange(clamp=True) clamps a value above the maximum."""
    converted = click.FloatRange(0, 0.3, clamp=True).convert("5.5", None, None)
    assert converted == pytest.approx(0.3)
