import asyncio
from collections.abc import AsyncGenerator
import strawberry
from strawberry.schema.config import StrawberryConfig

@strawberry.type
class Query:
    server_name: str = strawberry.field(resolver=lambda: "demo")

@strawberry.type
class Subscription:
    @strawberry.subscription
    async def count_up(self, target: int) -> AsyncGenerator[int, None]:
        for i in range(target):
            yield i

schema = strawberry.Schema(query=Query, subscription=Subscription, config=StrawberryConfig(auto_camel_case=False))

async def main():
    stream = await schema.subscribe("subscription { count_up(target: 3) }")
    return [result.data["count_up"] async for result in stream]

assert asyncio.run(main()) == [0, 1, 2]
assert schema.execute_sync("{ server_name }").data == {"server_name": "demo"}
