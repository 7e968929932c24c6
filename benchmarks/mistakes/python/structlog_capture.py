import asyncio
import structlog
from structlog.testing import capture_logs

async def checkout(user):
    log = structlog.get_logger().bind(user=user, cart=3)
    await log.ainfo("checkout started")
    log.unbind("cart").warning("card declined", retry=True)

with capture_logs() as logs:
    asyncio.run(checkout("ada"))

assert [entry["log_level"] for entry in logs] == ["info", "warning"]
assert logs[0]["cart"] == 3 and "cart" not in logs[1]
