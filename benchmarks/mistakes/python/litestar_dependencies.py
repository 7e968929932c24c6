from typing import Annotated
from litestar import get
from litestar.config.cors import CORSConfig
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.params import Parameter
from litestar.testing import create_test_client

async def provide_names() -> list[str]:
    return ["ada", "bob", "cy"]

@get("/users", dependencies={"names": Provide(provide_names)}, tags=["users"])
async def users(names: list[str], limit: Annotated[int, Parameter(query="pageSize", ge=1, le=50)] = 10) -> list[str]:
    return names[:limit]

with create_test_client([users], cors_config=CORSConfig(allow_origins=["*"]), openapi_config=OpenAPIConfig(title="Users", version="1.0")) as client:
    assert client.get("/users", params={"pageSize": 2}).json() == ["ada", "bob"]
    assert client.get("/users", params={"pageSize": 0}).status_code == 400
    assert "/users" in client.get("/schema/openapi.json").json()["paths"]
