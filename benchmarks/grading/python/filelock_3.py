import filelock


def test_release(tmpdir_path):
    """Releasing a FileLock sets is_locked to False."""
    lock = filelock.FileLock(tmpdir_path / "a.lock")
    lock.acquire()
    lock.release()
    assert lock.is_locked is False
