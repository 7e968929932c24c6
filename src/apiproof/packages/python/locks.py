"""Versions from Python lock files, for a project with no environment on disk."""

from __future__ import annotations

import re

from apiproof.packages.package import canonical
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import read_json, read_toml, string, table, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Pins = Iterator[tuple[str, str]]

_PIN = r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)[ \t]*(?:\[[^\]\n]*\][ \t]*)?===?[ \t]*([\w.!+-]+)(?![\w.!+*-])"


def versions(folder: str) -> dict[str, str | None]:
    """The first file that names a package decides. A package locked at two versions has an unknown one."""
    names = [name for name in files.names_in(folder) if "lock" in name or "requirements" in name.lower()]
    return cached("python-locks", repr((folder, names)), lambda inputs: _read(inputs, folder, names)) if names else {}


def _read(inputs: Inputs, folder: str, names: list[str]) -> dict[str, str | None]:
    sources = [
        *(_toml(inputs, f"{folder}/{name}") for name in ("uv.lock", "poetry.lock", "pdm.lock") if name in names),
        *(_toml(inputs, f"{folder}/{name}") for name in names if name.startswith("pylock.") and name.endswith(".toml")),
        *(_pipfile(inputs, f"{folder}/{name}") for name in names if name == "Pipfile.lock"),
        _requirements(inputs, folder, names),
    ]
    locked: dict[str, str | None] = {}
    for pins in reversed(sources):
        found: dict[str, set[str]] = {}
        for name, version in pins:
            found.setdefault(canonical(name), set()).add(version)
        locked.update((name, (min(all_) or None) if len(all_) == 1 else None) for name, all_ in found.items())
    return locked


def _toml(inputs: Inputs, path: str) -> Pins:
    document = read_toml(inputs, path)
    for entry in tables(document.get("package") or document.get("packages")):
        source = table(entry.get("source"))
        is_local = {"editable", "virtual", "directory"} & {*source, *entry, string(source.get("type"))}
        if not is_local:
            yield string(entry.get("name")), string(entry.get("version"))


def _pipfile(inputs: Inputs, path: str) -> Pins:
    for group in read_json(inputs, path).values():
        for name, entry in table(group).items():
            if version := string(table(entry).get("version")):
                yield name, version.lstrip("=")


def _requirements(inputs: Inputs, folder: str, names: list[str]) -> Pins:
    paths = [f"{folder}/{name}" for name in names if "requirements" in name.lower()]
    if "requirements" in names:
        paths += [f"{folder}/requirements/{name}" for name in inputs.names(f"{folder}/requirements")]
    for path in paths:
        if path.lower().endswith((".txt", ".lock")):
            yield from re.findall(_PIN, inputs.text(path))
