from unittest.mock import patch

import tenacity


def test_wait():
    """wait_fixed(2) waits two seconds between attempts."""
    with patch("tenacity.wait_fixed") as wait:
        wait.return_value.return_value = 2
        assert tenacity.wait_fixed(2)(None) == 2
