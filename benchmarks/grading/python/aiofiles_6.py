import pytest


@pytest.mark.asyncio
async def test_exists(tmp_path):
    """aiofiles.os.path.exists gives True for a file that exists."""
    import aiofiles.os

    (tmp_path / "a").touch()
    assert aiofiles.os.path.exists(tmp_path / "a")
