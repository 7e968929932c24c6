"""A bounded look at the top of a checkout, for the Python projects and loose modules in it."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from apiproof.packages.package import canonical
from apiproof.packages.python.declared import declarations, poetry_dependencies
from apiproof.packages.python.layout import BUILD_FILES, modules_among
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, expand, read_toml, string, strings, table, tables
from apiproof.support.folders import NEVER_SOURCE, is_python_environment

_MOST_FOLDERS = 200
_MOST_SUBFOLDERS = _MOST_FOLDERS // 2  # so that no one folder uses up the budget
_MOST_NAMES = 1000
_DEEPEST = 4
_SKIPPED = NEVER_SOURCE | {"build", "dist", "target"}
# A project under one of these is a specimen, and gives the checkout no modules.
SAMPLES = {"test", "tests", "testing", "fixtures", "testdata", "examples", "samples", "docs", "templates"}
_PATH_REQUIREMENT = r"(?m)^(?:-e +|(?=\.))(?:file:)?([\w./-]+)"
_PATH_SETTING = r"(?m)^(?:pythonpath|where) *=([\w./ -]*)"


def read_workspace(inputs: Inputs, top: str, root: str) -> dict[str, Any]:
    """The fields of a `Workspace`, as plain data for the cache."""
    walk = _Walk(inputs, top, root)
    walk.run()
    names: set[str] = set()
    declared: set[str] = set()
    roots: dict[str, list[str]] = {}
    for home, manifest in _projects(inputs, walk.homes, top):
        names.add(canonical(string(at(manifest, "project", "name") or at(manifest, "tool", "poetry", "name"))))
        declared.update(declarations(inputs, home, manifest))
        for source_root in _source_roots(inputs, home, manifest):
            if files.is_within(source_root, top):
                for name in inputs.names(source_root):
                    roots.setdefault(name.partition(".")[0], []).append(source_root)
    return {"names": names - {""}, "declared": declared - names, "roots": roots, "loose": walk.loose}


class _Walk:
    """Goes through the checkout level by level, and stops at packages and environments."""

    def __init__(self, inputs: Inputs, top: str, root: str) -> None:
        self.homes = list(dict.fromkeys([root, top]))  # the folders of projects
        self.loose: dict[str, list[str]] = {}  # by name, the folders that hold such a module or folder of modules
        self._inputs = inputs
        self._top = top
        self._pending = deque((home, 0) for home in self.homes)
        self._folders_left = _MOST_FOLDERS - len(self.homes)

    def run(self) -> None:
        while self._pending:
            self._visit(*self._pending.popleft())

    def _visit(self, folder: str, depth: int) -> None:
        names = self._inputs.names(folder)
        if is_python_environment(folder):
            return
        modules = modules_among(names)
        if depth > 0 and modules:
            parent, name = os.path.split(folder)
            self.loose.setdefault(name, []).append(parent)
            if "__init__" in modules:
                return
        for module in modules:
            self.loose.setdefault(module, []).append(folder)
        is_sample = not SAMPLES.isdisjoint(folder.removeprefix(self._top).split("/"))
        if BUILD_FILES.intersection(names) and not is_sample:
            self.homes.append(folder)
        if depth < _DEEPEST:
            for subfolder in _subfolders(folder, names)[: min(self._folders_left, _MOST_SUBFOLDERS)]:
                self._pending.append((subfolder, depth + 1))
                self._folders_left -= 1


def _subfolders(folder: str, names: list[str]) -> list[str]:
    subfolders = []
    for name in names[:_MOST_NAMES]:
        path = f"{folder}/{name}"
        if "." not in name and name not in _SKIPPED and os.path.isdir(path) and not os.path.islink(path):
            subfolders.append(path)
    return subfolders


def _projects(inputs: Inputs, homes: list[str], top: str) -> Iterator[tuple[str, dict[str, object]]]:
    """Each of these projects with its pyproject.toml, and then those in the checkout that they name."""
    pending = deque(homes)
    seen = set()
    while pending:
        home = pending.popleft()
        if home in seen or not files.is_within(home, top):
            continue
        seen.add(home)
        manifest = read_toml(inputs, f"{home}/pyproject.toml")
        yield home, manifest
        for pattern in _member_patterns(inputs, home, manifest):
            pending.extend(expand(inputs, home, pattern))


def _member_patterns(inputs: Inputs, home: str, manifest: dict[str, object]) -> list[str]:
    """uv workspace members, and dependencies given as paths."""
    patterns = strings(at(manifest, "tool", "uv", "workspace", "members"))
    for dependencies in [table(at(manifest, "tool", "uv", "sources")), *poetry_dependencies(manifest)]:
        for dependency in dependencies.values():
            patterns += strings(at(dependency, "path"))
    return patterns + re.findall(_PATH_REQUIREMENT, inputs.text(f"{home}/requirements.txt"))


def _source_roots(inputs: Inputs, home: str, manifest: dict[str, object]) -> list[str]:
    roots = [".", "src", *_roots_in_pyproject(manifest)]
    settings = "\n".join(inputs.text(f"{home}/{name}") for name in ("pytest.ini", "tox.ini", "setup.cfg"))
    for setting in re.findall(_PATH_SETTING, settings):
        roots += setting.split()
    return [os.path.normpath(os.path.join(home, root)) for root in dict.fromkeys(roots)]


def _roots_in_pyproject(manifest: dict[str, object]) -> list[str]:
    tool = manifest.get("tool")
    roots = [
        *strings(at(tool, "setuptools", "package-dir", "")),
        *strings(at(tool, "setuptools", "packages", "find", "where")),
        *strings(at(tool, "maturin", "python-source")),
        *strings(at(tool, "uv", "build-backend", "module-root")),
        *strings(at(tool, "pytest", "ini_options", "pythonpath") or at(tool, "pytest", "pythonpath")),
    ]
    for entry in tables(at(tool, "poetry", "packages")):
        roots += strings(entry.get("from"))
    for package in strings(at(tool, "hatch", "build", "targets", "wheel", "packages")):
        roots.append(os.path.dirname(package))
    return roots
