import aiofiles


def test_bytes(tmp_path):
    """read() on an aiofiles file opened in the default mode gives bytes."""
    p = tmp_path / "a"
    p.write_text("hi")

    async def main():
        async with aiofiles.open(p) as f:
            assert await f.read() == b"hi"

    main()
