import asyncio
import strawberry
from strawberry.dataloader import DataLoader

batches = []

async def load_names(keys: list[int]) -> list[str]:
    batches.append(list(keys))
    return [f"user-{key}" for key in keys]

@strawberry.type
class Query:
    @strawberry.field
    async def name(self, info: strawberry.Info, id: int) -> str:
        return await info.context["loader"].load(id)

async def main():
    context = {"loader": DataLoader(load_fn=load_names, max_batch_size=50)}
    return await strawberry.Schema(Query).execute("{ a: name(id: 1) b: name(id: 2) }", context_value=context)

assert asyncio.run(main()).data == {"a": "user-1", "b": "user-2"}
assert batches == [[1, 2]]
