"""The installed packages behind a type: the one that it describes, those that one uses, and its plugins."""

from __future__ import annotations

import os
import re
from functools import cached_property

from apiproof.calls.tsc.texts import Texts, package_files
from apiproof.packages.node import node_modules
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.documents import strings, table

_MODULES = "/node_modules/"
_TYPES = "@types/"
_RUNTIMES = ("@types/node", "undici-types", "bun-types", "@types/bun", "@types/web", "typescript")
_EDITION = re.compile(r"/v\d+(?=/)")
_SERVER_KEYWORDS = frozenset({"framework", "http", "middleware", "router", "server", "web"})
_LARGEST_PLUGIN = 300  # files; a larger package that needs this one merely uses it


class Installed:
    """A package's folder. Some ship their last major version too, in a folder such as `v3`: that is another edition."""

    def __init__(self, folder: str, edition: str, budget: Budget) -> None:
        self.folder = folder
        self.name = folder.rpartition(_MODULES)[2]
        self._edition = edition
        self._budget = budget

    @cached_property
    def manifest(self) -> dict[str, object]:
        return node_modules.read_manifest(self.folder)

    @cached_property
    def scripts(self) -> Texts:
        return Texts(self._in_edition(self._files[0]), self._budget)

    @cached_property
    def typings(self) -> Texts:
        return Texts(self._in_edition(self._files[1]), self._budget)

    @property
    def is_only_typings(self) -> bool:
        return self.name.startswith(_TYPES)

    def needs(self, *sections: str) -> list[str]:
        names: list[str] = []
        for section in sections:
            names += table(self.manifest.get(section))
        return names

    def script_beside(self, typings_path: str) -> str | None:
        """The file that these typings were written for, if it has the same name."""
        stem = re.sub(r"\.d\.[cm]?ts$", "", typings_path)
        for suffix in (".js", ".mjs", ".cjs"):
            if stem + suffix in self.scripts.contents:
                return stem + suffix
        return None

    @cached_property
    def _files(self) -> tuple[list[str], list[str]]:
        return package_files(self.folder, self._budget)

    def _in_edition(self, paths: list[str]) -> list[str]:
        if not self._edition:
            return paths
        return [path for path in paths if _edition_of(path, self.folder) in ("", self._edition)]


class Packages:
    """Each is read once, however many files use it."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._installed: dict[tuple[str, str], Installed] = {}
        self._plugins: dict[tuple[str, tuple[str, ...]], list[Installed]] = {}

    def declaring(self, path: str) -> Installed | None:
        """None for the project's own files, and for the typings of the language and of Node."""
        modules, separator, inside = path.rpartition(_MODULES)
        name = "/".join(inside.split("/")[: 2 if inside.startswith("@") else 1])
        if not separator or name in _RUNTIMES or name.startswith("."):
            return None
        folder = f"{modules}{_MODULES}{name}"
        return self._at(folder, _edition_of(path, folder))

    def described_by(self, typings: Installed, environment: NodeEnvironment) -> Installed | None:
        """The package itself, or for `@types/express` and `@types/express-serve-static-core`, express."""
        if not typings.is_only_typings:
            return typings
        name = typings.name.removeprefix(_TYPES)
        if "__" in name:
            name = "@" + name.replace("__", "/")
        for candidate in (name, name.partition("-")[0]):
            if folder := environment.installed_at(candidate):
                return self._at(folder)
        return None

    def dependencies(self, package: Installed) -> list[Installed]:
        places = [f"{place}/node_modules" for place in files.upward(package.folder)]
        names = package.needs("dependencies", "optionalDependencies")
        found = [node_modules.find(name, places) for name in names if not name.startswith(_TYPES)]
        return [self._at(folder) for folder in found if folder]

    def plugins(self, package: Installed, environment: NodeEnvironment) -> list[Installed]:
        """The other packages that may add to this one, or read its options."""
        key = (package.folder, environment.identity)
        if key not in self._plugins:
            self._plugins[key] = self._find_plugins(package, environment)
        return self._plugins[key]

    def _find_plugins(self, package: Installed, environment: NodeEnvironment) -> list[Installed]:
        family = package.name.removeprefix("@").partition("/")[0].removesuffix(".js")
        names = {declared.name for declared in environment.declared()}
        for modules in environment.module_folders:
            names.update(_names_with(family, modules))
        plugins = []
        for name in sorted(names):
            folder = environment.installed_at(name)
            if folder and folder != package.folder and _may_extend(self._at(folder), package, family):
                plugins.append(self._at(folder))
        return plugins

    def _at(self, folder: str, edition: str = "") -> Installed:
        if (folder, edition) not in self._installed:
            self._installed[folder, edition] = Installed(folder, edition, self._budget)
        return self._installed[folder, edition]


def _edition_of(path: str, folder: str) -> str:
    match = _EDITION.search(path, len(folder))
    return match[0] if match else ""


def _names_with(family: str, modules: str) -> list[str]:
    names = []
    for name in files.names_in(modules):
        if name.startswith("@"):
            names += [f"{name}/{inner}" for inner in files.names_in(os.path.join(modules, name))]
        else:
            names.append(name)
    return [name for name in names if _is_in_family(name, family)]


def _is_in_family(name: str, family: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(family)}(?![a-z])", name))


def _may_extend(other: Installed, package: Installed, family: str) -> bool:
    if _is_in_family(other.name, family):
        return True
    keywords = strings(other.manifest.get("keywords"))
    needs = other.needs("peerDependencies", "dependencies", "devDependencies")
    is_server = not _SERVER_KEYWORDS.isdisjoint(strings(package.manifest.get("keywords")))
    is_middleware = is_server and ("middleware" in keywords or "connect" in keywords)
    is_related = package.name in needs or family in keywords or is_middleware
    return is_related and len(other.scripts.paths) <= _LARGEST_PLUGIN
