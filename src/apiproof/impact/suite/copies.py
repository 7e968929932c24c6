"""A throw-away copy of the project, in which commands get one side's packages."""

from __future__ import annotations

import os
import shutil
import tempfile
from dataclasses import dataclass, field

from apiproof.git.history import borrow_history
from apiproof.packages.node.node_modules import synced_modules
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.folders import is_python_environment

_LEFT_OUT = (".git", "__pycache__", ".tox", ".nox", ".mypy_cache", ".ruff_cache", ".pytest_cache")


@dataclass
class Copy:
    """Of the whole checkout, with the files that git ignores, but with no installed package."""

    original: str
    top: str
    node_folders: list[str] = field(default_factory=list)  # the originals that have a node_modules
    virtualenvs: list[str] = field(default_factory=list)  # the originals

    def place_of(self, path: str) -> str:
        """The same place in the copy. A path outside the checkout is as it was."""
        if files.is_within(path, self.original):
            return self.top + path.removeprefix(self.original)
        return path


def copy_project(project: Project, scratch: str) -> Copy:
    copy = Copy(project.top, f"{tempfile.mkdtemp(dir=scratch)}/{os.path.basename(project.top) or 'project'}")
    _copy_folder(project.top, project, copy, never=os.path.dirname(scratch))
    borrow_history(copy.original, copy.top)
    return copy


def _copy_folder(folder: str, project: Project, copy: Copy, never: str) -> None:
    os.mkdir(copy.place_of(folder))
    for name in files.names_in(folder):
        path = f"{folder}/{name}"
        if name in _LEFT_OUT or path == never:
            continue
        if name == "package.json" and folder in synced_modules(project, folder):
            copy.node_folders.append(folder)
        if name == "node_modules":
            copy.node_folders.append(folder)
        elif is_python_environment(path):
            copy.virtualenvs.append(path)
        elif os.path.islink(path):
            os.symlink(copy.place_of(os.path.realpath(path)), copy.place_of(path))
        elif os.path.isdir(path):
            _copy_folder(path, project, copy, never)
        elif os.path.isfile(path) and os.access(path, os.R_OK):
            shutil.copy2(path, copy.place_of(path))
