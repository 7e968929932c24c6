import aiofiles
import pytest


@pytest.mark.asyncio
async def test_readlines(tmp_path):
    """readlines() on an aiofiles file gives a list of lines."""
    (tmp_path / "a").write_text("1\n2\n")
    async with aiofiles.open(tmp_path / "a") as f:
        assert f.readlines() == ["1\n", "2\n"]
