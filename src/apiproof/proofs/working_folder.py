"""The folder that a proof runs in, which decides the interpreter and packages that it gets."""

from __future__ import annotations

import os

from apiproof.packages.python.layout import CONDA_FILES
from apiproof.project.project import Project
from apiproof.source.code import SCRIPT_MARK
from apiproof.support import files
from apiproof.support.errors import Undecided

_SIGNS_OF_PACKAGES = ("node_modules", ".venv", "venv", "pyproject.toml", "Pipfile", "pixi.toml", *CONDA_FILES)


def chosen_folder(project: Project, option: str | None) -> str:
    """The folder of `--in`, which may be relative to the working folder or to the root, or else the nearest one."""
    if not option:
        return nearest_with_packages(project, os.path.realpath("."))
    if os.path.exists(option):
        return folder_in(project, option)
    return folder_in(project, os.path.join(project.root, option))


def folder_in(project: Project, folder: str) -> str:
    """The folder's real path. One outside the project is refused. A script may stand for a folder."""
    real = os.path.realpath(folder.replace("\0", ""))
    is_script = SCRIPT_MARK in files.peek(real)
    if not (is_script or os.path.isdir(real)) or not files.is_within(real, project.root):
        raise Undecided(f"{project.relative(real)} is not a folder in the project")
    return real


def nearest_with_packages(project: Project, folder: str) -> str:
    """The nearest folder upward that has packages of its own, or else the root. A script has its own."""
    if os.path.isfile(folder):
        return folder
    for candidate in files.upward(folder, project.root):
        if any(os.path.exists(f"{candidate}/{name}") for name in _SIGNS_OF_PACKAGES):
            return candidate
    return project.root
