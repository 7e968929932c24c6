import filelock
import pytest


@pytest.fixture
def held(tmp_path):
    path = tmp_path / "job.lock"
    with filelock.FileLock(path):
        yield path


def test_timeout(held):
    """Acquiring a held lock through a second FileLock raises Timeout, which names the lock file."""
    with pytest.raises(filelock.Timeout) as caught:
        filelock.FileLock(held).acquire(timeout=0)
    assert caught.value.lock_file == str(held)
