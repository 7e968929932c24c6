"""A bounded look at the top of a checkout, for the Python projects and loose modules in it."""

from __future__ import annotations

import os
import re
from typing import Any

from apiproof.packages.package import canonical
from apiproof.packages.python.declared import declarations
from apiproof.packages.python.layout import BUILD_FILES, modules_among
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, expand, read_toml, string, strings, table, tables

MOST_FOLDERS = 200
DEEPEST = 4
_NOT_SOURCE = {"node_modules", "site-packages", "__pycache__", "build", "dist", "target"}
_SAMPLES = {"test", "tests", "testing", "fixtures", "testdata", "examples", "samples", "docs", "templates"}


def survey(inputs: Inputs, top: str, root: str) -> dict[str, Any]:
    """The fields of a `Workspace`."""
    loose: dict[str, list[str]] = {}
    homes = list(dict.fromkeys([root, top]))
    folders = [(folder, 0) for folder in homes]
    for folder, depth in folders:
        listed = inputs.names(folder)
        if "pyvenv.cfg" in listed or "conda-meta" in listed:
            continue
        modules = modules_among(listed)
        if depth and modules:
            loose.setdefault(os.path.basename(folder), []).append(os.path.dirname(folder))
        if depth and "__init__" in modules:
            continue
        for name in modules:
            loose.setdefault(name, []).append(folder)
        if BUILD_FILES.intersection(listed) and not _SAMPLES.intersection(folder.removeprefix(top).split("/")):
            homes.append(folder)
        if depth < DEEPEST:
            folders += [(path, depth + 1) for path in _subfolders(folder, listed, MOST_FOLDERS - len(folders))]
    return {**_projects(inputs, homes, top), "loose": loose}


def _subfolders(folder: str, listed: list[str], most: int) -> list[str]:
    """No one folder may use up more than half of the budget."""
    paths = (f"{folder}/{name}" for name in listed[:1000] if "." not in name and name not in _NOT_SOURCE)
    return [path for path in paths if os.path.isdir(path) and not os.path.islink(path)][: min(most, MOST_FOLDERS // 2)]


def _projects(inputs: Inputs, homes: list[str], top: str) -> dict[str, Any]:
    names: set[str] = set()
    declared: set[str] = set()
    roots: dict[str, list[str]] = {}
    seen: set[str] = set()
    for home in homes:
        if home in seen or not files.is_within(home, top):
            continue
        seen.add(home)
        manifest = read_toml(inputs, f"{home}/pyproject.toml")
        names.add(canonical(string(at(manifest, "project", "name") or at(manifest, "tool", "poetry", "name"))))
        declared.update(declarations(inputs, home, manifest))
        homes += [path for member in _members(inputs, home, manifest) for path in expand(inputs, home, member)]
        for relative in {".", "src", *_source_roots(inputs, home, manifest)}:
            source = os.path.normpath(os.path.join(home, relative))
            for name in inputs.names(source) if files.is_within(source, top) else ():
                roots.setdefault(name.partition(".")[0], []).append(source)
    return {"names": names - {""}, "declared": declared - names, "roots": roots}


def _members(inputs: Inputs, home: str, manifest: dict[str, object]) -> list[str]:
    """uv workspace members, and dependencies given as paths."""
    poetry = at(manifest, "tool", "poetry")
    groups = [poetry, *table(at(poetry, "group")).values()]
    sources = [at(manifest, "tool", "uv", "sources"), *(at(group, "dependencies") for group in groups)]
    return [
        *strings(at(manifest, "tool", "uv", "workspace", "members")),
        *(path for each in sources for entry in table(each).values() for path in strings(at(entry, "path"))),
        *re.findall(r"(?m)^(?:-e +|(?=\.))(?:file:)?([\w./-]+)", inputs.text(f"{home}/requirements.txt")),
    ]


def _source_roots(inputs: Inputs, home: str, manifest: dict[str, object]) -> list[str]:
    tool = manifest.get("tool")
    settings = "\n".join(inputs.text(f"{home}/{name}") for name in ("pytest.ini", "tox.ini", "setup.cfg"))
    return [
        *strings(at(tool, "setuptools", "package-dir", "")),
        *strings(at(tool, "setuptools", "packages", "find", "where")),
        *(path for entry in tables(at(tool, "poetry", "packages")) for path in strings(entry.get("from"))),
        *map(os.path.dirname, strings(at(tool, "hatch", "build", "targets", "wheel", "packages"))),
        *strings(at(tool, "maturin", "python-source")),
        *strings(at(tool, "uv", "build-backend", "module-root")),
        *strings(at(tool, "pytest", "ini_options", "pythonpath") or at(tool, "pytest", "pythonpath")),
        *" ".join(re.findall(r"(?m)^(?:pythonpath|where) *=([\w./ -]*)", settings)).split(),
    ]
