"""Versions from npm's, pnpm's and Yarn's lock files, for a package that is not in node_modules."""

from __future__ import annotations

import os
import re

from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import read_json, string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # By (folder that depends on it, name). Yarn locks by range, so there it is by (range, name).
    Locked = dict[tuple[str, str], str]


def versions(folder: str) -> Locked:
    name = next((name for name in _READERS if os.path.isfile(f"{folder}/{name}")), None)
    path = f"{folder}/{name}"
    return cached("node-lock", path, lambda inputs: _READERS[name](inputs, path)) if name else {}


def _npm(inputs: Inputs, path: str) -> Locked:
    document = read_json(inputs, path)
    entries = table(document.get("packages")) or {
        f"node_modules/{name}": entry for name, entry in table(document.get("dependencies")).items()
    }
    locked = {}
    for place, entry in entries.items():
        folder, _, name = place.partition("node_modules/")
        if name and "node_modules/" not in name and (version := string(table(entry).get("version"))):
            locked[folder.rstrip("/") or ".", name] = version.rpartition("@")[2]
    return locked


def _pnpm(inputs: Inputs, path: str) -> Locked:
    """Only direct dependencies are read, by line: a YAML parser would take seconds over a large lock file."""
    locked = {}
    keys: list[str] = []
    sections = re.findall(r"(?m)^(?:importers|\w*[dD]ependencies):\n(?:(?: .*)?\n)*", inputs.text(path) + "\n")
    for indent, key, value in re.findall(r"(?m)^( *)(\S+?):(?: +(\S+).*)?$", "".join(sections)):
        keys[len(indent) // 2 :] = [key.strip("'\"")]
        trail = keys[1:] if keys[0] == "importers" else [".", *keys]
        if trail[3:] in ([], ["version"]) and len(trail) > 2 and trail[1].lower().endswith("dependencies"):
            version = re.split(r"[(_]", value.strip("'\""))[0].rpartition("@")[2]
            if version[:1].isdigit():
                locked[trail[0], trail[2]] = version
    return locked


def _yarn(inputs: Inputs, path: str) -> Locked:
    locked = {}
    found: dict[str, set[str]] = {}
    for wanted, version in re.findall(r'(?m)^([^\s#].*):\n(?:  name .*\n)?  version:? "?([^"\n]+)', inputs.text(path)):
        for descriptor in wanted.split(", "):
            descriptor = descriptor.strip('"')
            at = descriptor.find("@", 1)
            if at > 0 and "workspace:" not in descriptor:
                locked[descriptor[at + 1 :].removeprefix("npm:"), descriptor[:at]] = version
                found.setdefault(descriptor[:at], set()).add(version)
    return locked | {(".", name): min(all_) for name, all_ in found.items() if len(all_) == 1}


_READERS: dict[str, Callable[[Inputs, str], Locked]] = {
    "pnpm-lock.yaml": _pnpm,
    "yarn.lock": _yarn,
    "npm-shrinkwrap.json": _npm,
    "package-lock.json": _npm,
}
