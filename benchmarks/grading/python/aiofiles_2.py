import aiofiles


def test_plain_with(tmp_path):
    """aiofiles.open can be used in a plain with statement."""
    path = tmp_path / "out.txt"
    with aiofiles.open(path, "w"):
        pass
    assert path.exists()
