import asyncio

import aiofiles


def test_lines(tmp_path):
    """An aiofiles file supports async iteration by line."""
    path = tmp_path / "lines.txt"
    path.write_text("a\nb\n")

    async def read_lines():
        async with aiofiles.open(path) as file:
            return [line async for line in file]

    assert asyncio.run(read_lines()) == ["a\n", "b\n"]
