from dataclasses import dataclass
from litestar import Controller, Litestar, get, post
from litestar.datastructures import State
from litestar.testing import TestClient

@dataclass
class Todo:
    title: str
    done: bool = False

class Todos(Controller):
    path = "/todos"

    @post()
    async def create(self, data: Todo, state: State) -> Todo:
        state.todos.append(data)
        return data

    @get("/{index:int}")
    async def read(self, index: int, state: State) -> Todo:
        return state.todos[index]

app = Litestar(route_handlers=[Todos], state=State({"todos": []}))
with TestClient(app=app) as client:
    assert client.post("/todos", json={"title": "milk"}).status_code == 201
    assert client.get("/todos/0").json() == {"title": "milk", "done": False}
