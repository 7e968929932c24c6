"""Finds the folders of a project that have manifests or lock files."""

from __future__ import annotations

import os

from apiproof.impact.selection.node import NodePlace
from apiproof.impact.selection.place import Place, is_manifest
from apiproof.impact.selection.python import PythonPlace, ScriptPlace
from apiproof.packages import scan
from apiproof.packages.python.scripts import script_in
from apiproof.project.project import Project
from apiproof.support import files


def places_of(project: Project) -> list[Place]:
    """The root is one in each ecosystem, whatever it holds. A folder comes before those below it."""
    return project.part(_find_places)


def _find_places(project: Project) -> list[Place]:
    paths = list(scan.files_in(project.root))
    for folder in project.folders_above(project.root)[1:]:
        paths += [f"{folder}/{name}" for name in files.names_in(folder)]
    places: list[Place] = []
    for kind in (PythonPlace, NodePlace):
        folders = {project.root}
        for path in paths:
            if is_manifest(path, kind.ecosystem) and project.is_own_code(path):
                folders.add(_home_of(path))
        places += [kind(project, folder) for folder in sorted(folders)]
    for path in paths:
        if path.endswith(".py") and project.is_own_code(path) and script_in(path, files.peek(path)):
            places.append(ScriptPlace(project, path))
    return places


def _home_of(path: str) -> str:
    folder = os.path.dirname(path)
    if os.path.basename(folder) == "requirements" and path.endswith((".txt", ".in")):
        return os.path.dirname(folder)
    return folder
