"""Versions from npm's, pnpm's, Yarn's and Bun's lock files, for a package that is not in node_modules."""

from __future__ import annotations

import os
import re
from functools import partial

from apiproof.packages.node.specifiers import is_package_name
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import read_json, string, strings, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    # By (folder that depends on it, name). Yarn locks by range, so there it is by (range, name).
    Locked = dict[tuple[str, str], str]

TOP = "."  # the lock file's own folder
_PNPM_SECTION = r"(?m)^(?:importers|\w*[dD]ependencies):\n(?:(?: .*)?\n)*"
_YAML_LINE = r"(?m)^( *)(\S+?):(?: +(\S+).*)?$"
_YAML_INDENT = 2
_YARN_ENTRY = r'(?m)^([^\s#].*):\n(?:  name .*\n)?  version:? "?([^"\n]+)'


def versions(folder: str) -> Locked:
    readers = {
        "pnpm-lock.yaml": _read_pnpm,
        "yarn.lock": _read_yarn,
        "bun.lock": _read_bun,
        "npm-shrinkwrap.json": _read_npm,
        "package-lock.json": _read_npm,
    }
    for name, read in readers.items():
        path = f"{folder}/{name}"
        if os.path.isfile(path):
            return cached("node-lock", path, partial(read, path))
    return {}


def version_of(name: str, spec: str, folders: list[str], locked_in: Callable[[str], Locked]) -> str | None:
    """The folders go upward. The nearest lock file is asked by range, and then by each folder up to it."""
    dependents = []
    for home in folders:
        dependents.append(home)
        if locked := locked_in(home):
            relative_dependents = [os.path.relpath(folder, home) for folder in dependents]
            for key in [spec.removeprefix("npm:"), *relative_dependents]:
                if (key, name) in locked:
                    return locked[key, name]
            return None
    return None


def _read_npm(path: str, inputs: Inputs) -> Locked:
    document = read_json(inputs, path)
    entries = table(document.get("packages"))
    if not entries:  # the first version of the format
        entries = {f"node_modules/{name}": entry for name, entry in table(document.get("dependencies")).items()}
    locked = {}
    for place, entry in entries.items():
        folder, _, name = place.partition("node_modules/")
        version = string(table(entry).get("version"))
        if name and version and "node_modules/" not in name:
            locked[folder.rstrip("/") or TOP, name] = _without_alias(version)
    return locked


def _read_bun(path: str, inputs: Inputs) -> Locked:
    """A package is listed under its name. A copy that only one member of the workspace gets is under `member/name`."""
    document = read_json(inputs, path)
    prefixes = {TOP: ""}
    for folder, member in table(document.get("workspaces")).items():
        if folder:
            prefixes[folder] = string(table(member).get("name")) + "/"
    locked = {}
    for key, entry in table(document.get("packages")).items():
        version = _without_alias(next(iter(strings(entry)), ""))
        for folder, prefix in prefixes.items():
            name = key.removeprefix(prefix)
            if key.startswith(prefix) and is_package_name(name) and version[:1].isdigit():
                locked[folder, name] = version
    return locked


def _read_pnpm(path: str, inputs: Inputs) -> Locked:
    """Only direct dependencies are read, by line: a YAML parser would take seconds over a large lock file."""
    sections = re.findall(_PNPM_SECTION, inputs.text(path) + "\n")
    locked = {}
    for keys, value in _yaml_values("".join(sections)):
        # A lock file with no workspace may have no `importers`.
        in_workspace = keys[1:] if keys[0] == "importers" else [TOP, *keys]
        match in_workspace:
            case [folder, section, name] | [folder, section, name, "version"]:
                without_peers = re.split(r"[(_]", value)[0]
                version = _without_alias(without_peers)
                if section.lower().endswith("dependencies") and version[:1].isdigit():
                    locked[folder, name] = version
    return locked


def _yaml_values(text: str) -> Iterator[tuple[list[str], str]]:
    """Each line's value, with the keys that lead to it."""
    keys: list[str] = []
    for indent, key, value in re.findall(_YAML_LINE, text):
        keys = [*keys[: len(indent) // _YAML_INDENT], key.strip("'\"")]
        yield keys, value.strip("'\"")


def _read_yarn(path: str, inputs: Inputs) -> Locked:
    locked = {}
    versions_by_name: dict[str, set[str]] = {}
    for descriptors, version in re.findall(_YARN_ENTRY, inputs.text(path)):
        for name, version_range in _yarn_ranges(descriptors):
            locked[version_range, name] = version
            versions_by_name.setdefault(name, set()).add(version)
    # A package that is locked at only one version has that version whatever the range.
    for name, all_versions in versions_by_name.items():
        if len(all_versions) == 1:
            locked[TOP, name] = all_versions.pop()
    return locked


def _yarn_ranges(descriptors: str) -> Iterator[tuple[str, str]]:
    """The names and ranges in `"zod@npm:^3.1, zod@npm:^3.2"`."""
    for quoted in descriptors.split(", "):
        descriptor = quoted.strip('"')
        separator = descriptor.find("@", 1)  # a scope starts with one too
        if separator > 0 and "workspace:" not in descriptor:
            yield descriptor[:separator], descriptor[separator + 1 :].removeprefix("npm:")


def _without_alias(version: str) -> str:
    """An alias is locked as `js-yaml@4.1.0`."""
    return version.rpartition("@")[2]
