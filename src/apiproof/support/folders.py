"""The folders that hold other people's code or a tool's own files, and so are never a project's source."""

from __future__ import annotations

import os

PYTHON_SITES = ("site-packages", "dist-packages")
INSTALLED = frozenset({"node_modules", *PYTHON_SITES})
NEVER_SOURCE = INSTALLED | {".git", "__pycache__", ".tox", ".nox", ".ipynb_checkpoints"}


def is_installed(path: str) -> bool:
    """Whether the path leads through a folder of installed packages."""
    return not INSTALLED.isdisjoint(path.split("/"))


def is_python_environment(folder: str) -> bool:
    return os.path.isfile(f"{folder}/pyvenv.cfg") or os.path.isdir(f"{folder}/conda-meta")
