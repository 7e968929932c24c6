"""A node_modules with the wanted releases, which a proof sees before the project's own."""

from __future__ import annotations

import os
import shutil
from collections import deque
from collections.abc import Iterable, Sequence

from apiproof.packages.node import node_modules, ranges
from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.specifiers import is_package_name, package_name
from apiproof.project.project import Project
from apiproof.support import files, process
from apiproof.support.documents import string, table
from apiproof.support.errors import Undecided

# Peers are left out, so that they come from the project. A cached list may lack the wanted release.
_NPM_OPTIONS = ("--legacy-peer-deps", "--no-audit", "--no-fund", "--prefer-online")

# For each package's folder, the folder that each of its dependencies comes from.
_Graph = dict[str, dict[str, str]]


def make(overlay: str, specs: Sequence[str], project: Project, folder: str) -> dict[str, str]:
    """Returns the versions that differ from the project's."""
    npm = process.find("npm")
    if npm is None:
        raise Undecided("npm was not found on PATH, and --with needs it")
    wanted = [package_name(spec) or spec for spec in specs]
    builder = _Builder(overlay, project, folder)
    seeded = builder.copy_old_dependencies(wanted)
    versions = builder.install(npm, specs)
    builder.add_other_packages(upgrades={name: versions.get(name, "") for name in wanted})
    return {name: version for name, version in versions.items() if name in wanted or seeded.get(name) != version}


class _Builder:
    def __init__(self, overlay: str, project: Project, folder: str) -> None:
        self._overlay = overlay
        self._modules = f"{overlay}/node_modules"
        self._project = project
        self._folder = folder

    def copy_old_dependencies(self, wanted: list[str]) -> dict[str, str]:
        """npm keeps a package that is there if its version will do. Returns the versions that were copied."""
        copied = {}
        pending = deque(self._find_all(wanted))
        while pending:
            package = pending.popleft()
            for name in table(read_manifest(package).get("dependencies")):
                if name in copied or name in wanted:
                    continue
                if dependency := self._find(name, package):
                    copied[name] = _version_of(dependency)
                    shutil.copytree(dependency, f"{self._modules}/{name}", symlinks=True)
                    pending.append(dependency)
        return copied

    def install(self, npm: str, specs: Sequence[str]) -> dict[str, str]:
        """Returns the version of each package that the overlay then has."""
        outermost_first = reversed(self._project.folders_above(self._folder))
        settings = "\n".join(files.peek(f"{place}/.npmrc") for place in outermost_first)
        files.write(f"{self._overlay}/.npmrc", settings.encode(), durable=False)
        files.write(f"{self._overlay}/package.json", b"{}", durable=False)
        command = [npm, "install", "--prefix", self._overlay, *_NPM_OPTIONS, *specs]
        done = process.run(command, cwd=self._overlay, timeout=process.INSTALL_TIMEOUT)
        if done.code != 0:
            raise Undecided(f"{' '.join(specs)} could not be installed: {done.cause()}")
        return {name: _version_of(f"{self._modules}/{name}") for name in _package_names(self._modules)}

    def add_other_packages(self, upgrades: dict[str, str]) -> None:
        """Link the project's other packages in.

        Node resolves from a package's real place. So any package that would get a new release in a real upgrade is
        copied, with links to what it depends on.
        """
        others = self._importable_packages(except_for=set(upgrades))
        graph = self._graph_after_upgrade(others.values(), upgrades)
        affected = _dependents(graph, {f"{self._modules}/{name}" for name in upgrades})
        copies = {package: f"{self._overlay}/copies/{number}" for number, package in enumerate(affected)}
        for package, copy in copies.items():
            shutil.copytree(package, copy, symlinks=True, ignore=shutil.ignore_patterns("node_modules"))
            for name, dependency in graph[package].items():
                _link(copies.get(dependency, dependency), f"{copy}/node_modules/{name}")
        for name, package in others.items():
            if not os.path.exists(f"{self._modules}/{name}"):
                _link(copies.get(package, package), f"{self._modules}/{name}")
                self._link_programs(name)

    def _importable_packages(self, except_for: set[str]) -> dict[str, str]:
        """The folder of each package that the project's code can import."""
        names = set()
        for modules in node_modules.folders_for(self._project, self._folder):
            names.update(_package_names(modules))
        packages = {}
        for name in sorted(names - except_for):
            if package := self._find(name, self._folder):
                packages[name] = package
        return packages

    def _graph_after_upgrade(self, packages: Iterable[str], upgrades: dict[str, str]) -> _Graph:
        graph: _Graph = {}
        pending = deque(packages)
        while pending:
            package = pending.popleft()
            if package in graph:
                continue
            graph[package] = {}
            for name, version_range, is_peer in _requirements(package):
                if name in upgrades and (is_peer or ranges.admits(version_range, upgrades[name])):
                    graph[package][name] = f"{self._modules}/{name}"
                elif dependency := self._find(name, package):
                    graph[package][name] = dependency
                    pending.append(dependency)
        return graph

    def _link_programs(self, name: str) -> None:
        programs = read_manifest(f"{self._modules}/{name}").get("bin")
        if isinstance(programs, str):
            programs = {name: programs}
        for program, path in table(programs).items():
            link = f"{self._modules}/.bin/{os.path.basename(program)}"
            if not os.path.lexists(link):
                _link(f"{self._modules}/{name}/{string(path)}", link)

    def _find_all(self, names: list[str]) -> list[str]:
        packages = [self._find(name, self._folder) for name in names]
        return [package for package in packages if package]

    def _find(self, name: str, importing_folder: str) -> str | None:
        """The package's folder in the project, and never in the overlay."""
        if not is_package_name(name):
            return None
        return node_modules.find(name, node_modules.folders_for(self._project, importing_folder))


def _requirements(package: str) -> list[tuple[str, str, bool]]:
    """The name and range of each dependency, and whether it is a peer."""
    manifest = read_manifest(package)
    peers = table(manifest.get("peerDependencies"))
    requirements = []
    for section in ("dependencies", "optionalDependencies", "peerDependencies"):
        for name, version_range in table(manifest.get(section)).items():
            requirements.append((name, string(version_range), name in peers))
    return requirements


def _dependents(graph: _Graph, upgraded: set[str]) -> list[str]:
    """The packages that depend on one of these, directly or through others."""
    changed = set(upgraded)
    while True:
        reached = {package for package in graph.keys() - changed if changed.intersection(graph[package].values())}
        if not reached:
            return sorted(changed - upgraded)
        changed |= reached


def _version_of(package: str) -> str:
    return string(read_manifest(package).get("version"))


def _link(source: str, link: str) -> None:
    os.makedirs(os.path.dirname(link), exist_ok=True)
    os.symlink(source, link)


def _package_names(modules: str) -> list[str]:
    unscoped = []
    scoped = []
    for name in files.names_in(modules):
        if name.startswith("@"):
            scoped += [f"{name}/{member}" for member in files.names_in(f"{modules}/{name}")]
        elif not name.startswith("."):
            unscoped.append(name)
    return unscoped + scoped
