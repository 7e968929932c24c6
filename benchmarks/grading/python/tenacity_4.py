from unittest.mock import Mock

from tenacity import Retrying


def test_logging(caplog):
    """Retrying logs a warning for a failed attempt by default."""
    with caplog.at_level("WARNING"):
        Retrying()(Mock(side_effect=[OSError, "ok"]))
    assert [record.levelname for record in caplog.records] == ["WARNING"]
