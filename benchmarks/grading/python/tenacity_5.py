from unittest.mock import Mock

import tenacity


def test_after():
    """The after callback is called for a successful attempt too."""
    after = Mock()
    tenacity.Retrying(after=after)(lambda: "fine")
    after.assert_called_once()
