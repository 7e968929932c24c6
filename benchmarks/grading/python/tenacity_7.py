from unittest.mock import Mock

import tenacity


def test_before_sleep():
    """before_sleep is called between attempts."""
    hook = Mock()
    tenacity.Retrying(before_sleep=hook)(Mock(side_effect=[OSError, 1]))
    hook.assert_called_once
