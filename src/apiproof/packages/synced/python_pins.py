"""What a Python lock file installs on this machine: every group and extra, for this platform and this Python."""

from __future__ import annotations

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from packaging.requirements import Requirement

from apiproof.packages.package import canonical
from apiproof.packages.python.dependencies import admits, applies
from apiproof.packages.python.locks import Pin, is_local, source_of
from apiproof.support.documents import at, string, strings, table, tables
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import read_text, read_toml

_CHOICE_OF_GROUP = re.compile(
    r"""extra *[=!]= *(['"]).*?\1|(['"])[^'"]*\2 +(?:not +)?in +(?:extras|dependency_groups)"""
)
_ALWAYS = "python_version >= '0'"


def read(path: str, python: str) -> list[Pin]:
    """Of two releases that both apply, as in groups that exclude each other, the first is taken."""
    if os.path.basename(path) == "Pipfile.lock":
        pins = list(_from_pipenv(path, python))
    else:
        document = read_toml(path)
        entries = tables(document.get("package") or document.get("packages"))
        if "version" in document:
            entries = _reached_in_uv(document, entries, python)
        else:
            entries = [entry for entry in entries if _is_for(entry, entries, python)]
        pins = [_pin(entry) for entry in entries if not is_local(entry)]
    return list({pin.name: pin for pin in reversed(pins)}.values())


def _pin(entry: dict[str, Any]) -> Pin:
    return Pin(canonical(string(entry.get("name"))), string(entry.get("version")), source=source_of(entry))


def _holds(markers: object, python: str) -> bool:
    """Poetry may give a marker for each group."""
    texts = strings(list(markers.values()) if isinstance(markers, dict) else markers)
    return not texts or any(applies(_CHOICE_OF_GROUP.sub(_ALWAYS, text), python) for text in texts)


def _from_pipenv(path: str, python: str) -> Iterator[Pin]:
    try:
        groups = table(json.loads(read_text(path)))
    except (ValueError, RecursionError):
        raise Undecided("Pipfile.lock cannot be parsed") from None
    groups.pop("_meta", None)
    for group in groups.values():
        for name, entry in table(group).items():
            if _holds(at(entry, "markers"), python) and not at(entry, "editable"):
                yield Pin(canonical(name), string(at(entry, "version")).lstrip("="), source=source_of(table(entry)))


def _is_for(entry: dict[str, Any], entries: list[dict[str, Any]], python: str) -> bool:
    """Before its version 2, Poetry had markers only where one package names another."""
    if "groups" in entry or "files" not in entry:
        return _holds(entry.get("markers") or entry.get("marker"), python)
    markers = []
    for dependent in entries:
        for name, mentions in table(dependent.get("dependencies")).items():
            if canonical(name) == canonical(string(entry.get("name"))):
                markers += [mention.get("markers") for mention in tables(mentions)] or [None]
    return not markers or any(_holds(marker, python) for marker in markers)


def _reached_in_uv(document: dict[str, Any], entries: list[dict[str, Any]], python: str) -> list[dict[str, Any]]:
    """uv has its markers on the edges of a graph, which starts at the project's own packages or a script's needs."""
    manifest = table(document.get("manifest"))
    pending = deque(tables(manifest.get("requirements")))
    for group in table(manifest.get("dependency-groups")).values():
        pending += tables(group)
    by_name: dict[str, list[dict[str, Any]]] = {}
    for entry in entries:
        by_name.setdefault(string(entry.get("name")), []).append(entry)
        if is_local(entry):
            pending += _edges(entry, list(table(entry.get("optional-dependencies"))))
            for group in table(entry.get("dev-dependencies")).values():
                pending += tables(group)
    reached = []
    seen = set()
    while pending:
        edge = pending.popleft()
        if repr(edge) in seen or not _holds(edge.get("marker"), python):
            continue
        seen.add(repr(edge))
        for entry in by_name.get(string(edge.get("name")), []):
            is_meant = edge.get("version", entry.get("version")) == entry.get("version")
            if is_meant and _holds(entry.get("resolution-markers"), python):
                reached.append(entry)
                pending += _edges(entry, strings(edge.get("extra") or edge.get("extras")))
    return reached


def _edges(entry: dict[str, Any], extras: list[str]) -> list[dict[str, Any]]:
    edges = tables(entry.get("dependencies"))
    for extra in extras:
        edges += tables(at(entry, "optional-dependencies", extra))
    return edges


def is_lock_of(path: str, specs: dict[str, list[str]]) -> bool:
    """Whether a script has a lock file that meets its header. uv would lock it anew if not."""
    if not os.path.isfile(path):
        return False
    versions: dict[str, list[str]] = {}
    for pin in map(_pin, tables(read_toml(path).get("package"))):
        versions.setdefault(pin.name, []).append(pin.version)
    for name, texts in specs.items():
        for requirement in map(Requirement, texts):
            if not any(admits(str(requirement.specifier), version) for version in versions.get(name, [])):
                return False
    return True
