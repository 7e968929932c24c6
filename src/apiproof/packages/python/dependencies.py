"""The range that each of a Python project's manifests gives each dependency. For commands: it needs `packaging`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from packaging.markers import InvalidMarker, Marker, UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion

from apiproof.packages.node import ranges
from apiproof.packages.package import canonical
from apiproof.packages.python import requirements_file
from apiproof.packages.python.declared import poetry_dependencies, setuptools_requirements
from apiproof.packages.python.installed import Installed
from apiproof.packages.python.requirements_file import parse_requirement
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_toml, string, strings, table, tables

_REQUIRES = re.compile(r"(?m)^Requires-Dist: *(.*)")
_OTHER_SOURCES = {"git", "url", "path", "file", "workspace"}
_POETRY_LIMIT = re.compile(r"(\^|~=?|[<>=!]=*|)\s*(\d[\w.*+!-]*)")


@dataclass(frozen=True)
class Dependency:
    name: str  # canonical
    range: str  # as it is written, which may be in Poetry's way
    file: str
    line: int | None
    source: str = ""  # the repository, address or folder that it comes from, if not an index
    extras: tuple[str, ...] = ()


def declared_in(home: str, python: str) -> list[Dependency]:
    """What the manifests in one folder ask for on this version of Python."""
    dependencies = []
    for content in requirements_file.read_all(home):
        for line in content.lines:
            if applies(line.requirement.marker, python):
                dependencies.append(_from_requirement(line.requirement, line.file, line.number))
    pyproject = f"{home}/pyproject.toml"
    manifest = read_toml(Inputs(), pyproject)
    texts_by_path = {pyproject: list(standard_requirements(manifest)), **setuptools_requirements(Inputs(), home)}
    for path, texts in texts_by_path.items():
        for text in texts:
            requirement = parse_requirement(text)
            if requirement and applies(requirement.marker, python):
                dependencies.append(_from_requirement(requirement, path, _line_of(re.escape(text), path)))
    for name, source in table(at(manifest, "tool", "uv", "sources")).items():
        if any(_OTHER_SOURCES.intersection(entry) for entry in tables(source)):
            dependencies.append(Dependency(canonical(name), "", pyproject, None, str(source)))
    for entries in [*poetry_dependencies(manifest), table(at(manifest, "tool", "poetry", "dev-dependencies"))]:
        dependencies += _from_table(entries, pyproject, python)
    pipfile = read_toml(Inputs(), f"{home}/Pipfile")
    for section in ("packages", "dev-packages"):
        dependencies += _from_table(table(pipfile.get(section)), f"{home}/Pipfile", python)
    return dependencies


def standard_requirements(manifest: dict[str, Any]) -> Iterator[str]:
    """A pyproject.toml's dependencies, with those of each extra and group."""
    yield from strings(at(manifest, "project", "dependencies"))
    yield from strings(at(manifest, "tool", "uv", "dev-dependencies"))
    for groups in (at(manifest, "project", "optional-dependencies"), manifest.get("dependency-groups")):
        for requirements in table(groups).values():
            yield from strings(requirements)


def required_by(installed: Installed, python: str) -> dict[str, list[Requirement]]:
    """What each installed distribution needs without its extras, by its canonical name."""
    needs = {}
    for name, info in installed.metadata_folders().items():
        texts = _REQUIRES.findall(files.peek(f"{info}/METADATA").partition("\n\n")[0])
        requirements = filter(None, map(parse_requirement, texts))
        needs[name] = [requirement for requirement in requirements if applies(requirement.marker, python)]
    return needs


def applies(marker: Marker | str | None, python: str) -> bool:
    """On this machine, with that version of Python if it is known."""
    if not marker:
        return True
    values = {"extra": ""}
    if python:
        values |= {"python_full_version": python, "python_version": ".".join(python.split(".")[:2])}
    try:
        return Marker(str(marker)).evaluate(values)
    except (InvalidMarker, UndefinedComparison, UndefinedEnvironmentName, InvalidVersion, KeyError):
        return False


def admits(version_range: str, version: str) -> bool:
    """Poetry's ranges are read too. What is not understood admits every version."""
    for alternative in version_range.split("||"):
        try:
            if SpecifierSet(for_pip(alternative)).contains(version, prereleases=True):
                return True
        except (InvalidSpecifier, InvalidVersion):
            return True
    return False


def for_pip(version_range: str) -> str:
    """The range in pip's notation, which has no alternatives: of Poetry's, the last is taken."""
    limits = []
    for sign, version in _POETRY_LIMIT.findall(version_range.rpartition("||")[2]):
        if sign in ("^", "~"):  # Poetry took these from npm
            limits += [f">={version}", f"=={ranges.fixed_start(sign, version)}.*"]
        else:
            limits.append(f"{sign if sign.strip('=') else '=='}{version}")
    return ",".join(limits)


def _from_requirement(requirement: Requirement, path: str, line: int | None) -> Dependency:
    name, extras = canonical(requirement.name), tuple(sorted(requirement.extras))
    return Dependency(name, str(requirement.specifier), path, line, requirement.url or "", extras)


def _from_table(entries: dict[str, Any], path: str, python: str) -> Iterator[Dependency]:
    """Poetry's and Pipenv's: a name has a range, a table, or a table for each version of Python."""
    for name, value in entries.items():
        if name == "python":
            continue
        line = _line_of(rf"""^["']?{re.escape(name)}["']? *=""", path)
        for entry in tables(value) or [{"version": value}]:
            is_for_this_python = not python or admits(string(entry.get("python")), python)
            if is_for_this_python and applies(string(entry.get("markers")), python):
                source = "" if _OTHER_SOURCES.isdisjoint(entry) else str(entry)
                extras = tuple(strings(entry.get("extras")))
                yield Dependency(canonical(name), string(entry.get("version")), path, line, source, extras)


def _line_of(pattern: str, path: str) -> int | None:
    for number, line in enumerate(files.peek(path).splitlines(), start=1):
        if re.search(pattern, line):
            return number
    return None
