"""The folders that hold other people's code or a tool's own files, and so are never a project's source."""

from __future__ import annotations

import os

from apiproof.support import files

PYTHON_SITES = ("site-packages", "dist-packages")
INSTALLED = frozenset({"node_modules", *PYTHON_SITES})
NEVER_SOURCE = INSTALLED | {".git", "__pycache__", ".tox", ".nox", ".ipynb_checkpoints"}


def is_installed(path: str) -> bool:
    """Whether the path leads through a folder of installed packages."""
    return not INSTALLED.isdisjoint(path.split("/"))


def is_python_environment(folder: str) -> bool:
    return os.path.isfile(f"{folder}/pyvenv.cfg") or os.path.isdir(f"{folder}/conda-meta")


def is_container_file(name: str) -> bool:
    """Whether a file or folder of this name says how to run a project in a container."""
    name = name.lower()
    return "dockerfile" in name or name.startswith(("containerfile", "docker-compose", "compose.y", ".devcontainer"))


def has_container_file(folders: list[str]) -> bool:
    return any(is_container_file(name) or name == "docker" for folder in folders for name in files.names_in(folder))
