import threading

from filelock import FileLock


def test_threads(tmp_path):
    """A FileLock held in one thread reports is_locked in other threads by default."""
    lock = FileLock(tmp_path / "a.lock")

    def worker():
        assert lock.is_locked

    with lock:
        t = threading.Thread(target=worker)
        t.start()
        t.join()
