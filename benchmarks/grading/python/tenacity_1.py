import pytest
import tenacity


@pytest.mark.asyncio
async def test_coroutine():
    """@retry retries a coroutine function until it succeeds."""
    attempts = []

    @tenacity.retry(stop=tenacity.stop_after_attempt(5))
    async def flaky():
        attempts.append(1)
        if len(attempts) < 3:
            raise OSError
        return "ok"

    assert await flaky() == "ok"
    assert len(attempts) == 3
