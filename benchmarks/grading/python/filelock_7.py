import filelock


def test_reentrant(tmp_path):
    """FileLock is re-entrant: it stays locked until the outer block ends."""
    lock = filelock.FileLock(tmp_path / "job.lock", timeout=1)
    with lock:
        with lock:
            pass
        assert lock.is_locked is True
    assert lock.is_locked is False
