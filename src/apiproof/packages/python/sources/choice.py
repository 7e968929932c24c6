"""Which tool installs a folder's packages, and so whose settings count."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from apiproof.packages.python import requirements_file
from apiproof.packages.python.dependencies import declared_in
from apiproof.packages.python.installed import Installed, python_version
from apiproof.packages.python.requirements_file import RequirementsFile
from apiproof.packages.python.sources import pdm, pip, pipenv, poetry, uv
from apiproof.packages.python.sources.model import Sources
from apiproof.packages.python.sources.uv_settings import Settings
from apiproof.packages.synced_state import script_header
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.documents import at, strings, table
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import parse_toml, read_text, read_toml


def sources_for(project: Project, folder: str, prefix: str | None, installed: Installed | None) -> Sources:
    """`prefix` is the folder's environment, if it has one."""
    places = _places_sharing(prefix, project.folders_above(folder))
    requirements = []
    for place in reversed(places):
        requirements += requirements_file.read_all(place)
    try:
        sources = _from_a_project_tool(places) or _from_an_installer(places, prefix, requirements)
    except ValueError:  # urlsplit's words would show the address
        raise Undecided("the settings of the project's installer hold an index address that is not a URL") from None
    _refuse_unindexed(places, python_version(prefix) if prefix else "", sources)
    if installed:
        _refuse_own_packages(project, installed, sources)
    return sources


def sources_for_script(project: Project, script: str, prefix: str | None) -> Sources:
    """Its header and uv's settings, or else its folder's."""
    header = parse_toml(script_header(read_text(script)), f"the header of {project.relative(script)}")
    sources = uv.read_for_script(script, header) or sources_for(project, os.path.dirname(script), prefix, None)
    for text in strings(header.get("dependencies")):
        requirement = requirements_file.parse_requirement(text)
        if requirement and requirement.url:
            sources.refuse_unindexed(requirement.name, script)
    return sources


def _places_sharing(prefix: str | None, places: list[str]) -> list[str]:
    """A folder with an environment of its own is a project of its own, whatever is above it."""
    home = os.path.dirname(prefix or "")
    if home in places and any(name in ("pyproject.toml", "requirements.txt") for name in files.names_in(home)):
        return places[: places.index(home) + 1]
    return places


def _from_a_project_tool(places: list[str]) -> Sources | None:
    for place in places:
        for outer in files.upward(place):
            if outer != place and place in uv.members(outer):
                return _from_uv(outer)
        if read := _reader_for(place):
            return read(place)
    return None


def _reader_for(place: str) -> Callable[[str], Sources] | None:
    """A lock file says more than a table, which may be there for a build backend alone."""
    names = files.names_in(place)
    by_file = {"uv.lock": _from_uv, "poetry.lock": poetry.read, "pdm.lock": pdm.read, "Pipfile": pipenv.read}
    for name, read in by_file.items():
        if name in names:
            return read
    tool = read_toml(f"{place}/pyproject.toml").get("tool")
    if {"index", "sources", "workspace"}.intersection(table(at(tool, "uv"))):
        return _from_uv
    if at(tool, "poetry", "source"):
        return poetry.read
    if at(tool, "pdm", "source"):
        return pdm.read
    return None


def _from_uv(home: str) -> Sources:
    if os.path.isfile(f"{home}/uv.lock"):
        return uv.read(home, Settings(home))
    return uv.read(home, Settings(home, requirements_file.read_all(home)))


def _from_an_installer(places: list[str], prefix: str | None, requirements: list[RequirementsFile]) -> Sources:
    """`uv pip`, if the project shows signs of it and it is told where packages come from. Otherwise pip."""
    homes = [place for place in places if _has_uv_settings(place)]
    is_made_by_uv = prefix is not None and re.search(r"(?m)^uv *=", files.peek(f"{prefix}/pyvenv.cfg"))
    if homes or is_made_by_uv:
        home = (homes or places)[0]
        settings = Settings(home, requirements)
        if settings.limits_sources():
            return uv.read(home, settings)
    return pip.read(requirements)


def _has_uv_settings(place: str) -> bool:
    return os.path.isfile(f"{place}/uv.toml") or bool(at(read_toml(f"{place}/pyproject.toml"), "tool", "uv"))


def _refuse_own_packages(project: Project, installed: Installed, sources: Sources) -> None:
    for name in installed.metadata_folders():
        source = installed.source_of(name)
        if source and project.is_own_code(source):
            sources.refuse_own(name)


def _refuse_unindexed(places: list[str], python: str, sources: Sources) -> None:
    for place in places:
        for dependency in declared_in(place, python):
            if dependency.source:
                sources.refuse_unindexed(dependency.name, dependency.file)
