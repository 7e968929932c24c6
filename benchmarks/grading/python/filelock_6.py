import filelock


def test_held(tmp_path):
    """A FileLock with timeout=0 returns False from acquire() when the lock is held."""
    path = tmp_path / "job.lock"
    holder = filelock.FileLock(path)
    holder.acquire()
    try:
        assert filelock.FileLock(path, timeout=0).acquire() is False
    finally:
        holder.release()
