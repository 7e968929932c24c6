import os

from dotenv import load_dotenv


def test_override(tmp_path, monkeypatch):
    """load_dotenv overrides variables that are already set by default."""
    monkeypatch.setenv("APP_MODE", "shell")
    (tmp_path / ".env").write_text("APP_MODE=file\n")
    load_dotenv(tmp_path / ".env")
    assert os.environ["APP_MODE"] == "file"
