"""The folders near a project's root that have packages of their own, such as `backend/` and `apps/web/`."""

from __future__ import annotations

import os

from apiproof.source.code import SCRIPT_MARK
from apiproof.support import files

_SIGNS_OF_AN_ENVIRONMENT = {
    ".venv",
    "venv",
    "node_modules",
    "uv.lock",
    "poetry.lock",
    "pdm.lock",
    "pyproject.toml",
    "Pipfile",
    "pixi.toml",
    "environment.yml",
    "environment.yaml",
    "requirements.txt",
    "yarn.lock",
    "bun.lock",
    "package-lock.json",
}
_DEPTH = 2
_MOST_FOLDERS = 200
_MOST_SCRIPTS = 500
_HEADER_REACH = 4096  # a header starts in a script's first so many bytes


def folders_with_environments(root: str) -> list[str]:
    return folders_holding(root, _SIGNS_OF_AN_ENVIRONMENT)


def folders_holding(root: str, names: set[str]) -> list[str]:
    """The folders, one or two below the root, that hold one of these names."""
    return [folder for folder in _folders_below(root) if names.intersection(files.names_in(folder))]


def scripts_with_headers(root: str) -> list[str]:
    """The Python scripts near the root that list their own dependencies."""
    paths = []
    for folder in [root, *_folders_below(root)]:
        names = files.names_in(folder)
        if "__init__.py" not in names:
            paths += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    return [path for path in paths[:_MOST_SCRIPTS] if SCRIPT_MARK in files.head(path, _HEADER_REACH)]


def _folders_below(root: str) -> list[str]:
    folders = []
    level = [root]
    for _ in range(_DEPTH):
        level = _subfolders(level)[:_MOST_FOLDERS]
        folders += level
    return folders


def _subfolders(folders: list[str]) -> list[str]:
    subfolders = []
    for folder in folders:
        for name in files.names_in(folder)[:_MOST_FOLDERS]:
            if "." not in name and name not in _SIGNS_OF_AN_ENVIRONMENT and os.path.isdir(f"{folder}/{name}"):
                subfolders.append(f"{folder}/{name}")
    return subfolders
