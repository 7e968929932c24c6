"""Chooses the Python environment that the project's own tool would use, from files and variables. Nothing is run.

A project with a `.venv` is settled here. The modules for other kinds of project are imported on first need.
"""

from __future__ import annotations

import os

from apiproof.packages.package import sync_command
from apiproof.packages.python.installed import prefix_of, site_folders
from apiproof.packages.python.layout import BUILD_FILES, CONDA_FILES
from apiproof.source.code import PYPI
from apiproof.support import files
from apiproof.support.errors import NotBuilt
from apiproof.support.folders import is_python_environment
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.packages.python.scripts import Script
    from apiproof.packages.python.tool_environments import Kept
    from apiproof.packages.synced_state import Synced
    from apiproof.project.project import Project

_MANIFESTS = {*BUILD_FILES, "requirements.txt", "Pipfile"}
_USUAL_NAMES = (".venv", "venv", "env", ".env", ".conda")
_FILES_OF_TOOLS = {"poetry.lock", "poetry.toml", "Pipfile", "hatch.toml", ".pixi", ".python-version", *CONDA_FILES}
_MOST_NAMES = 200
_LONGEST_PATH = 4096
_CANNOT_COMPARE = "versions cannot be compared until apiproof's libraries are built"
_INSTALL_OR_NAME = "Install the project's packages, run `apiproof sync`, or name its Python in apiproof.environment"


class Choice(Struct):
    """Which environment some code gets, and why."""

    prefix: str | None  # such as `<root>/.venv`; None if versions come from lock files
    reason: str  # a clause that can follow "since"
    remedy: str = ""  # given if there is none, and the Python on PATH must not stand in for it
    synced: str = ""  # the script or folder that `apiproof sync` was run for, if that is where packages come from
    yields_to_sync: bool = False  # it is a shared Python, or was made in a container and has no Python here


class Discovery:
    """Finds the environments of many folders, and looks only once into each folder above them."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._names: dict[str, list[str]] = {}
        self._inside: dict[str, Choice | None] = {}
        self._kept_outside: dict[str, Kept | None] = {}

    def choose(self, folder: str) -> Choice:
        if prefix := configured(self._project):
            return Choice(prefix, "the config names it")
        places = self._project.install_folders(folder)
        choice = self._nearest(places) or self._outside(places)
        if choice is None or choice.yields_to_sync:
            from apiproof.packages import synced_state

            if synced := synced_state.for_folder(self._project, PYPI, folder):
                return self._synced(synced)
        return choice or self._shared_python(folder)

    def choose_for_script(self, script: Script) -> Choice:
        from apiproof.packages import synced_state

        try:
            if prefix := script.cached_environment():
                return Choice(prefix, "it was made for the script's header")
        except NotBuilt:
            return Choice(None, _CANNOT_COMPARE)
        synced = synced_state.for_subject(self._project, PYPI, script.path)
        if synced and script.is_saved():
            return self._synced(synced)
        return Choice(None, "the script's dependencies are not installed", self._sync_remedy(script.path))

    def _nearest(self, places: list[str]) -> Choice | None:
        """An environment in the project, unless a project nested below it has one of its own elsewhere."""
        for depth, place in enumerate(places):
            if place not in self._inside:
                self._inside[place] = self._look_inside(place, places[depth + 1 :])
            if choice := self._inside[place]:
                nested = [below for below in places[:depth] if _FILES_OF_TOOLS.intersection(self._names_in(below))]
                kept = self._kept_by_a_tool(nested)
                return Choice(kept.prefix, kept.reason) if kept else choice
        return None

    def _outside(self, places: list[str]) -> Choice | None:
        kept = self._kept_by_a_tool(places)
        activated = _activated()
        if activated and (kept is None or kept.yields_to_activated):
            return activated
        return Choice(kept.prefix, kept.reason) if kept else None

    def _look_inside(self, place: str, above: list[str]) -> Choice | None:
        names = self._names_in(place)
        if "pyproject.toml" in names:
            if self._is_uv_member(place, above):
                return None
            if choice := _named_for_uv(place, names) or _named_for_pdm(place, names):
                return choice
        candidates = [name for name in _USUAL_NAMES if name in names]
        if place == self._project.root or _MANIFESTS.intersection(names):  # only there may it have an unusual name
            candidates += names[:_MOST_NAMES]
        for name in candidates:
            if is_python_environment(f"{place}/{name}"):
                is_foreign = _is_broken_link(f"{place}/{name}/bin/python")
                return Choice(f"{place}/{name}", "it is the project's own", yields_to_sync=is_foreign)
        return None

    def _is_uv_member(self, place: str, above: list[str]) -> bool:
        """uv keeps one environment for a whole workspace. This is asked only where the member seems to have its own."""
        names = self._names_in(place)
        if "uv.lock" in names or not (".venv" in names or os.environ.get("UV_PROJECT_ENVIRONMENT")):
            return False
        for home in above:
            if "uv.lock" in self._names_in(home):
                from apiproof.packages.python.tool_environments import uv_members

                return place in uv_members(home)
        return False

    def _kept_by_a_tool(self, places: list[str]) -> Kept | None:
        for place in places:
            if place not in self._kept_outside:
                from apiproof.packages.python.tool_environments import kept_for

                self._kept_outside[place] = kept_for(place, self._names_in(place))
            if kept := self._kept_outside[place]:
                return kept
        return None

    def _synced(self, synced: Synced) -> Choice:
        if synced.changed:
            reason = f"{self._project.relative(synced.changed)} has changed since `apiproof sync`"
            return Choice(None, reason, self._sync_remedy(synced.subject), synced.subject)
        return Choice(synced.folder, "`apiproof sync` installed it", synced=synced.subject)

    def _sync_remedy(self, subject: str) -> str:
        return f"Run {sync_command(self._project.relative(subject))}"

    def _shared_python(self, folder: str) -> Choice:
        """Any project may use it, so it counts only if nothing says that this one does not."""
        from apiproof.packages.python import agreement, shared_python

        shared = shared_python.find(folder)
        if shared is None:
            return Choice(None, "no environment was found")
        prefix, reason = shared
        homes = agreement.homes_among(self._project.folders_above(folder))
        if not homes and (elsewhere := self._python_elsewhere(prefix)):
            return Choice(None, elsewhere)
        try:
            objection = agreement.objection(prefix, homes)
        except NotBuilt:
            return Choice(None, _CANNOT_COMPARE)
        if objection:
            return Choice(None, f"{prefix} is not the project's Python: {objection}", _INSTALL_OR_NAME)
        return Choice(prefix, reason, yields_to_sync=True)

    def _python_elsewhere(self, prefix: str) -> str:
        """For a folder with no Python manifest in or above it, what shows that it is no home of Python code."""
        from apiproof.packages.python.agreement import python_subprojects

        root = self._project.root
        for subproject in self._project.part(python_subprojects):
            if self.choose(subproject).prefix != prefix:
                return f"the project's Python packages are those of {self._project.relative(subproject)}"
        if "package.json" in self._names_in(root) and not self._project.part(_has_python_code):
            return "the project has no Python code"
        return ""

    def _names_in(self, place: str) -> list[str]:
        if place not in self._names:
            self._names[place] = files.names_in(place)
        return self._names[place]


def choose(project: Project, folder: str) -> Choice:
    return Discovery(project).choose(folder)


def configured(project: Project) -> str | None:
    """The setting may name the environment, its interpreter or its site-packages."""
    if not project.config.environment:
        return None
    for checkout in project.checkouts:
        root = checkout + project.root.removeprefix(project.top)
        prefix = os.path.normpath(os.path.join(root, os.path.expanduser(project.config.environment)))
        parent = os.path.dirname(prefix)
        if os.path.basename(parent) == "bin":
            prefix = prefix_of(prefix) or os.path.dirname(parent)
        if site_folders(prefix):
            return prefix
    return None


def _is_broken_link(path: str) -> bool:
    return not os.path.exists(path) and os.path.islink(path)


def _has_python_code(project: Project) -> bool:
    from apiproof.packages.python.own_modules import SourceTree

    return bool(SourceTree(project).workspace.loose)


def _named_for_uv(place: str, names: list[str]) -> Choice | None:
    path = os.environ.get("UV_PROJECT_ENVIRONMENT")
    if not path or ("uv.lock" not in names and any(lock in names for lock in ("poetry.lock", "pdm.lock", "pixi.lock"))):
        return None
    prefix = os.path.normpath(os.path.join(place, path))
    return Choice(prefix, "UV_PROJECT_ENVIRONMENT names it") if site_folders(prefix) else None


def _named_for_pdm(place: str, names: list[str]) -> Choice | None:
    if "pdm.lock" in names and os.environ.get("PDM_PYTHON"):
        source, python = "PDM_PYTHON", os.environ["PDM_PYTHON"]
    elif ".pdm-python" in names:
        source, python = ".pdm-python", files.head(f"{place}/.pdm-python", _LONGEST_PATH).strip()
    else:
        return None
    prefix = os.path.dirname(os.path.dirname(os.path.join(place, python)))
    return Choice(prefix, f"{source} names it") if is_python_environment(prefix) else None


def _activated() -> Choice | None:
    variables = ["VIRTUAL_ENV"]
    # conda activates its base environment in every shell, so that one is only a shared Python.
    if os.environ.get("CONDA_DEFAULT_ENV") != "base":
        variables.append("CONDA_PREFIX")
    for variable in variables:
        prefix = os.environ.get(variable, "")
        if os.path.isabs(prefix) and site_folders(prefix):
            return Choice(prefix, f"{variable} names it")
    return None
