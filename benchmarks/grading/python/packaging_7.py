import pytest
from packaging.specifiers import SpecifierSet


@pytest.mark.parametrize("version", ["2.0a1", "2.0b2", "2.0rc1"])
def test_prereleases(version):
    """SpecifierSet(">=1.0") contains pre-releases of later versions by default."""
    assert version in SpecifierSet(">=1.0")
