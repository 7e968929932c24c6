from filelock import FileLock


def test_deleted(tmp_path):
    """On Unix, releasing a FileLock deletes the lock file."""
    path = tmp_path / "job.lock"
    with FileLock(path):
        assert path.exists()
    assert not path.exists()
