"""A full disk, and many at once."""

import errno
from concurrent.futures import ThreadPoolExecutor

import pytest

from apiproof.support import files


def test_a_full_disk_names_the_file_and_keeps_it(tmp_path, mocker):
    (path := tmp_path / "a.md").write_text("old")
    mocker.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(OSError, match=r"No space left on device: .*/a\.md'$"):
        files.write(str(path), b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_twenty_hooks_beside_a_writer(box):
    box.configure("block")
    box.record("six")
    with ThreadPoolExecutor(20) as pool:
        replies = pool.map(lambda it: box.write("a.py", "import six, stripe\n", session_id=str(it)), range(20))
        assert box.run("skip", "a", "--reason", "why").returncode == 0
        assert box.run("record", "six", "--assume", "more").returncode == 0
    assert {(reply.decision, *reply.flagged) for reply in replies} == {("deny", "stripe")}
    assert not (box.home / "last-error.log").exists()
