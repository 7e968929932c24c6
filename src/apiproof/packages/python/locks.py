"""Versions from Python lock files, for a project with no environment on disk."""

from __future__ import annotations

import re

from apiproof.packages.package import canonical
from apiproof.packages.python.layout import is_named_for_requirements, requirements_files
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import read_json, read_toml, string, strings, table, tables
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_TOML_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock")
_SIGNS_OF_A_LOCAL_PACKAGE = {"editable", "virtual", "directory"}
_PIN = r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)[ \t]*(?:\[[^\]\n]*\][ \t]*)?===?[ \t]*([\w.!+-]+)(?![\w.!+*-])"
_MARKER = r"(?:[ \t]*;([^\\#\n]*))?"
_SIGNS_OF_ANOTHER_SOURCE = {"git", "url", "file", "path", "vcs", "archive"}


class Pin(Struct):
    name: str
    version: str
    markers: tuple[str, ...] = ()  # it is for the environments that meet one of them
    source: str = ""  # the repository, address or file that it comes from, if not an index


def versions(folder: str) -> dict[str, str | None]:
    """The first file that names a package decides. A package locked at two versions has an unknown one."""
    names = _candidates(folder)
    if not names:
        return {}
    return cached("python-locks", repr((folder, names)), lambda inputs: _read(inputs, folder, names))


def of_script(inputs: Inputs, path: str, requirements: list[str]) -> dict[str, str | None]:
    """What its header pins, and else what `uv lock --script` wrote beside it."""
    in_header = (Pin(name, version) for name, version in re.findall(_PIN, "\n".join(requirements)))
    return _agreed_versions(_toml_pins(inputs, f"{path}.lock")) | _agreed_versions(in_header)


def all_pins(folder: str) -> list[Pin]:
    """From every file, whether or not they agree."""
    pins: list[Pin] = []
    for pins_of_file in _pins_by_file(Inputs(), folder, _candidates(folder)):
        pins += pins_of_file
    return pins


def _candidates(folder: str) -> list[str]:
    return [name for name in files.names_in(folder) if "lock" in name or is_named_for_requirements(name)]


def _read(inputs: Inputs, folder: str, names: list[str]) -> dict[str, str | None]:
    locked: dict[str, str | None] = {}
    for pins in _pins_by_file(inputs, folder, names):
        for name, version in _agreed_versions(pins).items():
            locked.setdefault(name, version)
    return locked


def _pins_by_file(inputs: Inputs, folder: str, names: list[str]) -> Iterator[Iterator[Pin]]:
    """The most trusted first. All the requirements files count as one."""
    for name in _TOML_LOCKS:
        if name in names:
            yield _toml_pins(inputs, f"{folder}/{name}")
    for name in names:
        if name.startswith("pylock.") and name.endswith(".toml"):
            yield _toml_pins(inputs, f"{folder}/{name}")
    if "Pipfile.lock" in names:
        yield _pipfile_pins(inputs, f"{folder}/Pipfile.lock")
    yield _requirements_pins(inputs, folder, names)


def _agreed_versions(pins: Iterator[Pin]) -> dict[str, str | None]:
    agreed: dict[str, str | None] = {}
    for pin in pins:
        key = canonical(pin.name)
        if agreed.setdefault(key, pin.version or None) != pin.version:
            agreed[key] = None
    return agreed


def _toml_pins(inputs: Inputs, path: str) -> Iterator[Pin]:
    document = read_toml(inputs, path)
    for entry in tables(document.get("package") or document.get("packages")):
        if not is_local(entry):
            markers = strings(entry.get("resolution-markers") or entry.get("markers") or entry.get("marker"))
            yield Pin(string(entry.get("name")), string(entry.get("version")), tuple(markers), source_of(entry))


def is_local(entry: dict[str, Any]) -> bool:
    """uv says so with a key of `source`, Poetry with its `type`, and PDM and pylock.toml with a key of the entry."""
    source = table(entry.get("source"))
    return not _SIGNS_OF_A_LOCAL_PACKAGE.isdisjoint([*source, string(source.get("type")), *entry])


def source_of(entry: dict[str, Any]) -> str:
    source = table(entry.get("source"))
    kinds = strings(source.get("type")) or list(source)  # Poetry gives a `url` for an index too
    if _SIGNS_OF_ANOTHER_SOURCE.isdisjoint([*kinds, *entry]):
        return ""
    return str(source or entry)


def _pipfile_pins(inputs: Inputs, path: str) -> Iterator[Pin]:
    for group in read_json(inputs, path).values():
        for name, entry in table(group).items():
            if version := string(table(entry).get("version")):
                yield Pin(name, version.lstrip("="), tuple(strings(entry.get("markers"))))


def _requirements_pins(inputs: Inputs, folder: str, names: list[str]) -> Iterator[Pin]:
    for path in requirements_files(inputs, folder, names):
        if path.lower().endswith((".txt", ".lock")):
            for name, version, marker in re.findall(_PIN + _MARKER, inputs.text(f"{folder}/{path}")):
                yield Pin(name, version, tuple(strings(marker)))
