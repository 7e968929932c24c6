"""The files of an installed npm package that may run, as opposed to its typings and documents."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx")
_IDLE_FOLDERS = ("node_modules", "__tests__", ".git")


def runtime_files(folder: str) -> Iterator[str]:
    """Every script in the package's folder, a folder's own before its subfolders', and none of its dependencies'.

    There may be tens of thousands, so watch the budget while reading them.
    """
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if name not in _IDLE_FOLDERS)
        for name in sorted(names):
            if name.endswith(_SUFFIXES):
                yield f"{parent}/{name}"
