import tempfile
from pathlib import Path

from dotenv import set_key


def test_quotes():
    """set_key writes a plain value without quotes by default."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, ".env")
        path.touch()
        set_key(path, "NAME", "value")
        assert path.read_text() == "NAME=value\n"
