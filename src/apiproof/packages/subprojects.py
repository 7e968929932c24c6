"""The folders near a project's root that have packages of their own, such as `backend/` and `apps/web/`."""

from __future__ import annotations

import os

from apiproof.support import files

_SIGNS_OF_AN_ENVIRONMENT = {
    ".venv",
    "venv",
    "node_modules",
    "uv.lock",
    "poetry.lock",
    "requirements.txt",
    "package-lock.json",
}
_DEPTH = 2
_MOST_FOLDERS = 200


def folders_with_environments(root: str) -> list[str]:
    return folders_holding(root, _SIGNS_OF_AN_ENVIRONMENT)


def folders_holding(root: str, names: set[str]) -> list[str]:
    """The folders, one or two below the root, that hold one of these names."""
    holders = []
    level = [root]
    for _ in range(_DEPTH):
        level = _subfolders(level)[:_MOST_FOLDERS]
        holders += [folder for folder in level if names.intersection(files.names_in(folder))]
    return holders


def _subfolders(folders: list[str]) -> list[str]:
    subfolders = []
    for folder in folders:
        for name in files.names_in(folder)[:_MOST_FOLDERS]:
            if "." not in name and name not in _SIGNS_OF_AN_ENVIRONMENT and os.path.isdir(f"{folder}/{name}"):
                subfolders.append(f"{folder}/{name}")
    return subfolders
