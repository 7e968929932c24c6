"""An environment's modules: where each is on disk, and its outline."""

from __future__ import annotations

import os

from apiproof.calls.python.model import Outline
from apiproof.packages.python.discovery import site_folders
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LARGEST = 8 * files.MB
_BYTES_A_SECOND = 1_500_000  # parsed and outlined, on a slow machine
_COMPILED = (".so", ".pyd", ".pyc")


class Late(Exception):
    """There is no time left to read more. What was read is cached, so the next call gets further."""


class Module(Struct):
    name: str
    source: str = ""  # each is a path, or empty
    stub: str = ""
    binary: str = ""
    folder: str = ""  # of its submodules


class Modules:
    def __init__(self, prefix: str, sources: list[str], budget: Budget) -> None:
        """`sources` are the folders that editable installs were made from."""
        self.budget = budget
        self._sites = site_folders(prefix)
        self._sources = sources
        self._found: dict[str, Module | None] = {}
        self._outlines: dict[str, Outline] = {}
        self._texts: dict[str, bytes] = {}
        self._listings: dict[str, list[str]] = {}

    def find(self, name: str) -> Module | None:
        """A namespace package has no source, stub or binary, and others may add to it."""
        if name not in self._found:
            above, _, word = name.rpartition(".")
            parent = self.find(above) if above else None
            if parent and (parent.source or parent.stub or parent.binary):
                folders = [parent.folder] * bool(parent.folder)
            else:
                folders = (
                    [os.path.join(root, *above.split(".")) for root in self._roots()] if parent or not above else []
                )
            found = [module for folder in folders if (module := self._in(folder, word, name))]
            self._found[name] = next((it for it in found if it.source or it.binary), next(iter(found), None))
        return self._found[name]

    def submodules(self, module: Module) -> list[str]:
        names = {name.partition(".")[0] for name in self._names(module.folder)} if module.folder else set()
        return sorted(name for name in names if name.isidentifier() and not name.startswith("__"))

    def outline(self, module: Module, path: str) -> Outline:
        if path not in self._outlines:
            self._outlines[path] = Outline(
                *cached("outline", f"{module.name}\0{path}", lambda it: self._read(it, module, path))
            )
        return self._outlines[path]

    def text(self, path: str) -> bytes:
        """A file that cannot be read is as one that does not parse."""
        if path not in self._texts:
            try:
                self._texts[path] = files.read_bytes(path, _LARGEST) or b""
            except Undecided:
                self._texts[path] = b"("
        return self._texts[path]

    def check_time(self, size: int = 0) -> None:
        if not self.budget.allows(size / _BYTES_A_SECOND):
            raise Late

    def _read(self, inputs: Inputs, module: Module, path: str) -> tuple[Any, ...]:
        from apiproof.calls.python import outline

        inputs.watch(path)
        source = self.text(path)
        self.check_time(len(source))
        return outline.outline(source, module.name, bool(module.folder)).values()

    def _roots(self) -> list[str]:
        return self._sites + [root for source in self._sources for root in _editable_roots(self._sites, source)]

    def _in(self, folder: str, word: str, name: str) -> Module | None:
        inner = f"{folder}/{word}" if word in self._names(folder) and os.path.isdir(f"{folder}/{word}") else ""
        package = self._files(name, inner, "__init__") if inner else Module(name)
        if not (package.source or package.binary) and (plain := self._files(name, folder, word)) != Module(name):
            if plain.source or not package.stub:
                return plain
            package = package.replace(binary=plain.binary)  # a binary whose stubs are a folder
        return package.replace(folder=inner) if inner else None

    def _files(self, name: str, folder: str, stem: str) -> Module:
        own = [file for file in self._names(folder) if file.startswith(f"{stem}.")]
        source, stub = (f"{folder}/{stem}{suffix}" * (stem + suffix in own) for suffix in (".py", ".pyi"))
        return Module(name, source, stub, next((f"{folder}/{it}" for it in own if it.endswith(_COMPILED)), ""))

    def _names(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = files.names_in(folder)
        return self._listings[folder]


def _editable_roots(sites: list[str], source: str) -> list[str]:
    """Where its .pth file points; with an import hook in place of one, the two usual places."""
    texts = (files.peek(f"{site}/{name}") for site in sites for name in files.names_in(site) if name.endswith(".pth"))
    lines = [line.strip() for text in texts for line in text.split("\n") if line.startswith("/")]
    return [line for line in lines if files.is_within(os.path.realpath(line), source)] or [f"{source}/src", source]
