from dataclasses import dataclass
from litestar import get, websocket_listener
from litestar.dto import DataclassDTO, DTOConfig
from litestar.testing import create_test_client

@dataclass
class User:
    first_name: str
    internal_note: str

class PublicUser(DataclassDTO[User]):
    config = DTOConfig(exclude={"internal_note"}, rename_strategy="camel")

@get("/me", return_dto=PublicUser)
async def me() -> User:
    return User("Ada", "vip")

@websocket_listener("/shout")
async def shout(data: str) -> str:
    return data.upper()

with create_test_client([me, shout]) as client:
    assert client.get("/me").json() == {"firstName": "Ada"}
    with client.websocket_connect("/shout") as socket:
        socket.send_text("hi")
        assert socket.receive_text() == "HI"
