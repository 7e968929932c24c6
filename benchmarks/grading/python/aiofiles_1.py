import aiofiles
import pytest


@pytest.mark.asyncio
async def test_write(tmp_path):
    """Awaiting write() on an aiofiles file gives None."""
    async with aiofiles.open(tmp_path / "out.txt", "w") as file:
        result = await file.write("hello")
    assert result is None
