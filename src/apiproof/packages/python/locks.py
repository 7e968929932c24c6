"""Versions from Python lock files, for a project with no environment on disk."""

from __future__ import annotations

import re

from apiproof.packages.package import canonical
from apiproof.packages.python.layout import is_named_for_requirements, requirements_files
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import read_json, read_toml, string, table, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Pins = Iterator[tuple[str, str]]  # names and versions

_TOML_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock")
_SIGNS_OF_A_LOCAL_PACKAGE = {"editable", "virtual", "directory"}
_PIN = r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)[ \t]*(?:\[[^\]\n]*\][ \t]*)?===?[ \t]*([\w.!+-]+)(?![\w.!+*-])"


def versions(folder: str) -> dict[str, str | None]:
    """The first file that names a package decides. A package locked at two versions has an unknown one."""
    names = [name for name in files.names_in(folder) if "lock" in name or is_named_for_requirements(name)]
    if not names:
        return {}
    return cached("python-locks", repr((folder, names)), lambda inputs: _read(inputs, folder, names))


def _read(inputs: Inputs, folder: str, names: list[str]) -> dict[str, str | None]:
    locked: dict[str, str | None] = {}
    for pins in _pins_by_file(inputs, folder, names):
        for name, version in _agreed_versions(pins).items():
            locked.setdefault(name, version)
    return locked


def _pins_by_file(inputs: Inputs, folder: str, names: list[str]) -> Iterator[Pins]:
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


def _agreed_versions(pins: Pins) -> dict[str, str | None]:
    agreed: dict[str, str | None] = {}
    for name, version in pins:
        key = canonical(name)
        if agreed.setdefault(key, version or None) != version:
            agreed[key] = None
    return agreed


def _toml_pins(inputs: Inputs, path: str) -> Pins:
    document = read_toml(inputs, path)
    for entry in tables(document.get("package") or document.get("packages")):
        if not _is_local(entry):
            yield string(entry.get("name")), string(entry.get("version"))


def _is_local(entry: dict[str, Any]) -> bool:
    """uv says so with a key of `source`, Poetry with its `type`, and PDM and pylock.toml with a key of the entry."""
    source = table(entry.get("source"))
    return not _SIGNS_OF_A_LOCAL_PACKAGE.isdisjoint([*source, string(source.get("type")), *entry])


def _pipfile_pins(inputs: Inputs, path: str) -> Pins:
    for group in read_json(inputs, path).values():
        for name, entry in table(group).items():
            if version := string(table(entry).get("version")):
                yield name, version.lstrip("=")


def _requirements_pins(inputs: Inputs, folder: str, names: list[str]) -> Pins:
    for path in requirements_files(inputs, folder, names):
        if path.lower().endswith((".txt", ".lock")):
            yield from re.findall(_PIN, inputs.text(f"{folder}/{path}"))
