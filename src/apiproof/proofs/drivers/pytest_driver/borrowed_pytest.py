"""Loads apiproof's own pytest, without letting its libraries stand in for the project's copies of them."""

from __future__ import annotations

import os
import sys
from types import ModuleType

_PYTEST_ITSELF = ("pytest", "_pytest")


class BorrowedPytest:
    """With no folder the project's pytest is used, and there is nothing to do."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self._top_level_names: set[str] = set()
        self._displaced: dict[str, ModuleType] = {}  # the project's, which a .pth file may have loaded at start-up

    def load(self) -> None:
        if self._folder is None:
            return
        self._top_level_names = {name.partition(".")[0] for name in os.listdir(self._folder)} - {"bin", ""}
        self._displaced = _unload(self._top_level_names)
        sys.path.insert(0, self._folder)
        sys.dont_write_bytecode = False  # only into our folder, where it saves a second on every later run
        __import__("pytest")
        sys.dont_write_bytecode = True

    def withdraw(self) -> None:
        """From here on an import of pluggy or packaging gets the project's copy. pytest keeps the ones it has."""
        if self._folder is None:
            return
        sys.path.remove(self._folder)
        _unload(self._top_level_names - set(_PYTEST_ITSELF))
        for name, module in self._displaced.items():
            if not name.startswith(_PYTEST_ITSELF):
                sys.modules[name] = module


def _unload(top_level_names: set[str]) -> dict[str, ModuleType]:
    unloaded = {}
    for name in list(sys.modules):
        if name.partition(".")[0] in top_level_names:
            unloaded[name] = sys.modules.pop(name)
    return unloaded
