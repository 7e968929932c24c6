"""Starts the pinned TypeScript, and asks it about one program."""

from __future__ import annotations

from apiproof.support import libraries
from apiproof.support.budget import Budget
from apiproof.support.rpc import Server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]  # a type, a symbol, a signature or a diagnostic, as the compiler's API gives it


def start(folder: str, budget: Budget) -> Server:
    """Without `--runExternalCode` it starts no other program, and only an `emit` request would write a file."""
    program = f"{libraries.require(libraries.TSC)}/tsc"
    return Server([program, "--api", "--async", "--cwd", folder], budget)


class Program:
    """Some texts and all that they import. Making one does not wait for the compiler."""

    def __init__(self, server: Server, texts: dict[str, str], options: dict[str, object], links: Json) -> None:
        self._server = server
        self._address: Json | None = None
        snapshot = {
            "fileSystem": {"kind": "layer", "files": texts, "symlinks": links},
            "createPrograms": [{"rootFiles": list(texts), "compilerOptions": options}],
        }
        self._creation = server.request("createSnapshot", snapshot)

    def request(self, method: str, **params: object) -> int:
        if self._address is None:
            self._address = {}  # if the creation was refused, so is each request
            created = self._server.result(self._creation)
            (program_id,) = created["operation"]["createdPrograms"]
            handles = {project["id"]: project["handle"] for project in created["projects"]}
            self._address = {"snapshot": created["snapshot"], "project": handles[program_id]}
        return self._server.request(method, {**self._address, **params})

    def result(self, request_id: int) -> Any:
        return self._server.result(request_id)

    def ask(self, method: str, **params: object) -> Any:
        return self.result(self.request(method, **params))

    def ask_list(self, method: str, **params: object) -> list[Json]:
        return self.ask(method, **params) or []


def file_of(declaration: str) -> str:
    """The compiler names a node `index.kind.#file.path`."""
    return declaration.split(".", 3)[3]


def files_of(symbol: Json) -> list[str]:
    return [file_of(declaration) for declaration in symbol.get("declarations", [])]
