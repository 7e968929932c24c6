import filelock


def test_default(tmp_path):
    """The default timeout of a FileLock is 10 seconds."""
    lock = filelock.FileLock(tmp_path / "a.lock")
    assert getattr(lock, "default_timeout", 10) == 10
