"""The whole graph of releases in npm's, pnpm's or Yarn's lock file."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from apiproof.packages.node import ranges
from apiproof.packages.node.locks import TOP
from apiproof.support.documents import at, string, table
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import read_text

SECTIONS = ("peerDependencies", "devDependencies", "dependencies", "optionalDependencies")
_PLATFORM_KEYS = ("os", "cpu", "libc")
_YARN_LINE = re.compile(r'(?m)^( +)"?([^\s"]+?)"?:?(?: +"?(.*?)"?)?$')
_YARN_ENTRY = re.compile(r"(?m)^(?:\? )?([^\s#].*?)\n?:\n((?: .*\n)+)")
# Yarn 1 does not lock which platform a package is for, but such a package's name says.
_PLATFORM_IN_NAME = {
    "os": re.compile(r"[-/](aix|android|darwin|freebsd|linux|netbsd|openbsd|openharmony|sunos|win32)-"),
    "cpu": re.compile(r"-(arm|arm64|ia32|loong64|mips64el|ppc64|riscv64|s390x|x64)(?:-|$)"),
}


@dataclass
class Release:
    name: str  # in the registry. Empty if it comes from a folder, a repository or a URL
    version: str
    needs: dict[str, str] = field(default_factory=dict)  # the key of each release, by the name that it is imported by
    optional: set[str] = field(default_factory=set)  # of those names
    fields: dict[str, Any] = field(default_factory=dict)  # as package-lock.json has them


@dataclass
class Graph:
    releases: dict[str, Release] = field(default_factory=dict)  # by a key of the lock file's own
    direct: dict[tuple[str, str], str] = field(default_factory=dict)  # the key, by a package.json's folder and a name


def read(path: str, declared: dict[str, dict[str, str]]) -> Graph:
    """`declared` has the ranges of each package.json, by its relative folder. Other tools' files give no release."""
    name = os.path.basename(path)
    try:
        if name.endswith(".json"):
            return _read_npm(table(json.loads(read_text(path))), declared)
        if name == "pnpm-lock.yaml":
            documents = list(yaml.load_all(read_text(path), getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
            return _read_pnpm(table(documents[-1]) if documents else {})
        if name == "yarn.lock":
            return _read_yarn(read_text(path), declared)
    except (ValueError, yaml.YAMLError, RecursionError):
        raise Undecided(f"{name} cannot be parsed") from None
    return Graph()


def split_spec(spec: str) -> tuple[str, str]:
    """`@scope/name@rest` gives the name and the rest."""
    name, _, rest = spec[1:].partition("@")
    return spec[:1] + name, rest


def _picked(entry: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: entry[key] for key in keys if key in entry}


def _read_npm(document: dict[str, Any], declared: dict[str, dict[str, str]]) -> Graph:
    entries = table(document.get("packages")) or _flattened(document, "")
    graph = Graph()
    for place, value in entries.items():
        entry = table(value)
        if "node_modules/" not in place or entry.get("inBundle") or entry.get("bundled"):
            continue
        name = string(entry.get("name")) or place.rpartition("node_modules/")[2]
        version = string(entry.get("version"))
        if version.startswith("npm:"):
            name, version = split_spec(version.removeprefix("npm:"))
        if not version[:1].isdigit() or not (string(entry.get("resolved")) or "http").startswith("http"):
            name = ""
        release = Release(name, version, fields=_picked(entry, ("resolved", "integrity", *_PLATFORM_KEYS)))
        release.optional.update(table(entry.get("optionalDependencies")))
        for section in SECTIONS:
            for needed in table(entry.get(section)):
                release.needs[needed] = place_in(entries, place, needed)
        graph.releases[place] = release
    for folder, names in declared.items():
        for name in names:
            graph.direct[folder, name] = place_in(entries, folder, name)
    return graph


def _flattened(entry: dict[str, Any], prefix: str) -> dict[str, Any]:
    """The first version of the format nests its entries."""
    entries = {}
    for name, nested in table(entry.get("dependencies")).items():
        place = f"{prefix}node_modules/{name}"
        entries[place] = {**table(nested), "dependencies": at(nested, "requires")}
        entries |= _flattened(table(nested), f"{place}/")
    return entries


def place_in(entries: dict[str, Any], dependent: str, name: str) -> str:
    """Where Node would find it from that folder, among the entries of a package-lock.json."""
    while dependent and f"{dependent}/node_modules/{name}" not in entries:
        dependent = dependent.rpartition("/")[0]
    return f"{dependent}/node_modules/{name}".lstrip("/")


def _read_pnpm(document: dict[str, Any]) -> Graph:
    packages = table(document.get("packages"))
    graph = Graph()
    for key, snapshot in (table(document.get("snapshots")) or packages).items():
        without_peers = key.partition("(")[0]
        entry = table(packages.get(without_peers) or snapshot)
        name, version = split_spec(without_peers.removeprefix("/"))
        fields = _picked(entry, _PLATFORM_KEYS) | _picked(table(entry.get("resolution")), ("integrity",))
        release = Release(name if version[:1].isdigit() else "", version, fields=fields)
        release.needs = _pnpm_needs(table(snapshot))
        release.optional.update(table(at(snapshot, "optionalDependencies")))
        if version:  # before pnpm 8, keys had another form
            graph.releases[key.removeprefix("/")] = release
    for folder, importer in (table(document.get("importers")) or {TOP: document}).items():
        for name, key in _pnpm_needs(table(importer)).items():
            graph.direct[folder, name] = key
    return graph


def _pnpm_needs(entry: dict[str, Any]) -> dict[str, str]:
    needs = {}
    for section in SECTIONS[1:]:
        for name, value in table(entry.get(section)).items():
            version = string(at(value, "version") or value).removeprefix("/")
            is_alias = re.match(r"@?[^:(@]+@", version)
            needs[name] = version if is_alias else f"{name}@{version}"
    return needs


def _read_yarn(text: str, declared: dict[str, dict[str, str]]) -> Graph:
    """By line, since Yarn 1's file is no YAML."""
    if re.search(r"(?m)^<{7}", text):
        raise ValueError
    graph = Graph()
    keys: dict[str, dict[str, str]] = {}  # by a name, and then by a range
    for descriptors, body in _YARN_ENTRY.findall(text + "\n"):
        specs = [split_spec(descriptor.strip('"')) for descriptor in descriptors.split(", ")]
        graph.releases[descriptors] = _yarn_release(*specs[0], body)
        for name, version_range in specs:
            keys.setdefault(name, {})[version_range.removeprefix("npm:")] = descriptors

    def key_of(name: str, version_range: str) -> str:
        by_range = keys.get(name, {})
        if exact := by_range.get(version_range.removeprefix("npm:")):
            return exact
        # A resolution, a patch or a catalog has replaced the range.
        fitting = [key for key in by_range.values() if ranges.admits(version_range, graph.releases[key].version)]
        return [*fitting, *by_range.values(), ""][0]

    for release in graph.releases.values():
        release.needs = {name: key_of(name, version_range) for name, version_range in release.needs.items()}
    for folder, specs_by_name in declared.items():
        for name, version_range in specs_by_name.items():
            graph.direct[folder, name] = key_of(name, version_range)
    return graph


def _yarn_release(name: str, version_range: str, body: str) -> Release:
    """Its needs are still ranges."""
    values: dict[str, str] = {}
    release = Release(name, "")
    section = ""
    for indent, key, value in _YARN_LINE.findall(body):
        if indent == "  ":
            section, values[key] = key, value
        elif section in ("dependencies", "optionalDependencies"):
            release.needs[key] = value
            if section == "optionalDependencies":
                release.optional.add(key)
    release.version = values.get("version", "")
    if resolution := values.get("resolution"):
        name, source = split_spec(resolution)
        release.name = name if source.startswith("npm:") or re.match(r"patch:[^#]*@npm%3A", source) else ""
        for key, value in re.findall(r"(os|cpu|libc)=(\w+)", values.get("conditions", "")):
            release.fields.setdefault(key, []).append(value)
        return release
    if version_range.startswith("npm:"):
        release.name = split_spec(version_range.removeprefix("npm:"))[0]
    elif ":" in version_range or "/" in version_range:
        release.name = ""
    release.fields = _picked(values, ("integrity",))
    platform = {key: pattern.findall(name) for key, pattern in _PLATFORM_IN_NAME.items()}
    if all(platform.values()):
        release.fields |= platform
    return release
