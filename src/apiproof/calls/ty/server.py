"""ty's language server, with apiproof's own settings. It reads the project and its packages, and runs neither."""

from __future__ import annotations

import os
import re

from apiproof.packages.python.installed import site_folders
from apiproof.support import files, libraries
from apiproof.support.budget import Budget
from apiproof.support.rpc import RequestFailed, Server
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SETTINGS = os.path.join(os.path.dirname(__file__), "settings.toml")
_CAPABILITIES = {
    "general": {"positionEncodings": ["utf-8"]},  # as `ast` counts columns
    "textDocument": {"diagnostic": {}, "hover": {"contentFormat": ["plaintext"]}},
}
_SAFE_IN_A_URI = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-")


class Place(Struct):
    path: str
    line: int  # from 1
    column: int = 0  # in bytes, from 0


class Diagnostic(Struct):
    rule: str
    message: str
    start: Place
    end: Place


class TyServer:
    def __init__(self, prefix: str, root: str, budget: Budget) -> None:
        self._server = Server([f"{libraries.require(libraries.TY)}/bin/ty", "server"], budget)
        self.texts: dict[str, str] = {}  # of the files that are open
        options = {"configurationFile": _SETTINGS, "configuration": {"environment": _environment_settings(prefix)}}
        folders = [{"uri": _uri(root), "name": "project"}]
        self._server.request(
            "initialize", {"capabilities": _CAPABILITIES, "workspaceFolders": folders, "initializationOptions": options}
        )
        self._server.notify("initialized", {})

    def open(self, path: str, text: str) -> str:
        """Returns the path to ask about. A second text for one file goes under another name in the same folder.

        Replacing the first would change the answers for every file that imports it.
        """
        while self.texts.get(path, text) != text:
            path = f"{path.removesuffix('.py')}_apiproof.py"
        if path not in self.texts:
            self.texts[path] = text
            document = {"uri": _uri(path), "languageId": "python", "version": 1, "text": text}
            self._server.notify("textDocument/didOpen", {"textDocument": document})
        return path

    def request_diagnostics(self, path: str) -> int:
        return self._server.request("textDocument/diagnostic", {"textDocument": {"uri": _uri(path)}})

    def diagnostics(self, path: str, request_id: int) -> list[Diagnostic]:
        try:
            report = self._server.result(request_id)
        except RequestFailed:  # opening another file cancels what is under way
            report = self._server.result(self.request_diagnostics(path))
        diagnostics = []
        for item in report.get("items", []):
            if item.get("code"):
                start, end = _place(path, item["range"]["start"]), _place(path, item["range"]["end"])
                diagnostics.append(Diagnostic(item["code"], item["message"], start, end))
        return diagnostics

    def request_definitions(self, place: Place) -> int:
        return self._request_at("definition", place)

    def places(self, request_id: int) -> list[Place]:
        return _places(self._result_or_none(request_id))

    def definitions(self, place: Place) -> list[Place]:
        """Where the name at that place is defined. For a stub's function, that is in the source beside it."""
        return self.places(self.request_definitions(place))

    def classes(self, place: Place) -> list[Place]:
        """Where the type of the name's value is defined: one place for each member of a union."""
        return self.places(self._request_at("typeDefinition", place))

    def type_text(self, place: Place) -> str:
        """The type of the name's value as ty writes it, such as `Client | None` or `<class 'Client'>`."""
        hover = self._result_or_none(self._request_at("hover", place))
        if not hover:
            return ""
        first_line, _, _ = str(hover["contents"]["value"]).partition("\n")
        return first_line

    def close(self) -> None:
        self._server.close()

    def _request_at(self, method: str, place: Place) -> int:
        position = {"line": place.line - 1, "character": place.column}
        params = {"textDocument": {"uri": _uri(place.path)}, "position": position}
        return self._server.request(f"textDocument/{method}", params)

    def _result_or_none(self, request_id: int) -> Any:
        try:
            return self._server.result(request_id)
        except RequestFailed:
            return None


def _environment_settings(prefix: str) -> dict[str, object]:
    """ty gives up on an environment whose Python has gone, as in a copied folder. Its packages can still be read."""
    if _is_whole(prefix):
        return {"python": prefix}
    sites = site_folders(prefix)
    settings: dict[str, object] = {"extra-paths": sites}
    if version := re.search(r"/python(3\.(?:[89]|1[0-5]))t?/", " ".join(sites)):
        settings["python-version"] = version[1]
    return settings


def _is_whole(prefix: str) -> bool:
    for line in files.head(f"{prefix}/pyvenv.cfg", 4096).splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "home":
            return os.path.isdir(value.strip())
    return os.path.isdir(f"{prefix}/conda-meta")


def _places(locations: Any) -> list[Place]:
    return [_place(_path(location["uri"]), location["range"]["start"]) for location in locations or []]


def _place(path: str, position: dict[str, int]) -> Place:
    return Place(path, position["line"] + 1, position["character"])


def _uri(path: str) -> str:
    """Importing `urllib.parse` would cost a hook several milliseconds."""
    encoded = os.fsencode(path)
    if _SAFE_IN_A_URI.issuperset(encoded):
        return f"file://{path}"
    return "file://" + "".join(chr(byte) if byte in _SAFE_IN_A_URI else f"%{byte:02X}" for byte in encoded)


def _path(uri: str) -> str:
    first, *escaped = uri.removeprefix("file://").encode().split(b"%")
    return os.fsdecode(first + b"".join(bytes.fromhex(part[:2].decode()) + part[2:] for part in escaped))
