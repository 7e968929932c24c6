import asyncio
from tenacity import AsyncRetrying, stop_before_delay, wait_fixed, wait_random

async def main():
    seen = []
    async for attempt in AsyncRetrying(stop=stop_before_delay(2), wait=wait_fixed(0.01) + wait_random(0, 0.01), reraise=True):
        with attempt:
            seen.append(attempt.retry_state.attempt_number)
            if len(seen) < 3:
                raise TimeoutError("busy")
    return seen

assert asyncio.run(main()) == [1, 2, 3]
