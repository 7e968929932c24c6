"""Installs the packages of one package.json, and of its workspace, outside the project."""

from __future__ import annotations

import json
import os
from functools import cached_property
from typing import Any

from apiproof.packages.node import locks, node_modules, npm
from apiproof.packages.node.installers import LOCK_FILES, lock_in
from apiproof.packages.node.locks import TOP
from apiproof.packages.node.manifests import declared_in, member_folders
from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.overlay import link_package
from apiproof.packages.node.sources.choice import sources_for
from apiproof.packages.node.sources.specs import require_from_registry
from apiproof.packages.node.specifiers import is_package_name, package_name
from apiproof.packages.node.staging import Staging
from apiproof.packages.synced import node_locks
from apiproof.packages.synced.node_locks import Graph
from apiproof.packages.synced.node_tree import Layout, is_for_some_platforms
from apiproof.packages.synced.store import Outcome
from apiproof.project.project import Project
from apiproof.source.code import NPM
from apiproof.support import files, process
from apiproof.support.documents import at, string, table
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import read_text

_MEMBER = "apiproof-member-"
_INSTALL = ("install", "--ignore-scripts", "--package-lock=true", "--include=optional", "--engine-strict=false")


class NodeJob:
    """npm is given manifests of our own making, which hold versions and nothing else, so no project script runs."""

    ecosystem = NPM

    def __init__(self, project: Project, home: str) -> None:
        self.subject = home
        self.members = [folder for folder in member_folders(home) if files.is_within(folder, home) and folder != home]
        self._project = project
        self._lock = lock_in(home)

    def inputs(self) -> list[str]:
        names = [*LOCK_FILES, "package.json", "pnpm-workspace.yaml"]
        return [*(f"{self.subject}/{name}" for name in names), *(f"{member}/package.json" for member in self.members)]

    def install(self, build: str) -> Outcome:
        outcome = Outcome(origin=self._lock or "package.json")
        sources = sources_for(self._project, self.subject)
        declared = {
            os.path.relpath(folder, self.subject): _declared(folder) for folder in [self.subject, *self.members]
        }
        graph = node_locks.read(f"{self.subject}/{self._lock}", declared) if self._lock else Graph()
        layout = Layout(graph)
        manifests = {folder: self._manifest(folder, declared[folder], graph, layout, outcome) for folder in declared}
        layout.add_indirect()
        for name in sorted(layout.unindexed - set(self._own_packages)):
            outcome.left_out.append(f"{self._lock} takes {name} from a folder, a repository or a URL")
        manifests[TOP] |= {**sources.manifest_fields, "workspaces": [folder for folder in declared if folder != TOP]}
        if not layout.entries:
            manifests[TOP]["overrides"] = _overrides_for(sources.overrides, manifests[TOP])
        _write_manifests(build, manifests, layout)

        has_peers_to_add = sources.installs_peers and not layout.entries
        arguments = [*_INSTALL, f"--legacy-peer-deps={str(not has_peers_to_add).lower()}", "--prefer-online"]
        unlocked = [] if layout.entries else list(declared[TOP])
        done = npm.run(arguments, build, sources, about=unlocked, timeout=process.INSTALL_TIMEOUT)
        if done.code != 0:
            raise Undecided(done.cause())
        for name in ("package-lock.json", "node_modules/.package-lock.json"):
            files.remove(f"{build}/{name}")  # they hold addresses, and lack the packages' programs and scripts
        self._finish(Staging(build, sources, {}), list(declared), outcome)
        return outcome

    def _manifest(
        self, folder: str, declared: dict[str, str], graph: Graph, layout: Layout, outcome: Outcome
    ) -> dict[str, Any]:
        manifest: dict[str, Any] = {"dependencies": {}, "optionalDependencies": {}}
        optional = table(read_manifest(f"{self.subject}/{folder}").get("optionalDependencies"))
        for name, version_range in declared.items():
            release = graph.releases.get(graph.direct.get((folder, name), ""))
            if release and release.name:
                spec = layout.add("" if folder == TOP else folder, name, release)
            elif name in self._own_packages or version_range.startswith("workspace:"):
                continue
            else:
                spec = self._spec_outside_graph(folder, name, version_range, outcome)
            is_optional = name in optional or (release and is_for_some_platforms(release))
            if spec:
                manifest["optionalDependencies" if is_optional else "dependencies"][name] = spec
        return manifest

    def _spec_outside_graph(self, folder: str, name: str, version_range: str, outcome: Outcome) -> str | None:
        """Of some lock files only the direct dependencies are read, and a lock file may lack a new one."""
        try:
            require_from_registry(name, version_range, ())
        except Undecided as refusal:
            outcome.left_out.append(str(refusal))
            return None
        places = list(files.upward(os.path.normpath(f"{self.subject}/{folder}"), self.subject))
        version = locks.version_of(name, version_range, places, locks.versions)
        is_alias = version_range.startswith("npm:") and "@" in version_range[len("npm:@") :]
        if version:
            return f"npm:{package_name(version_range)}@{version}" if is_alias else version
        if version_range.startswith(("catalog:", "patch:")):
            outcome.left_out.append(f"no lock file says which version of {name} is meant")
            return None
        if self._lock:
            outcome.notes.append(f"No version of {name} was read from {self._lock}, so its declared range was used")
        return version_range if is_alias else version_range.removeprefix("npm:") or "*"

    @cached_property
    def _own_packages(self) -> dict[str, str]:
        by_name = {string(read_manifest(member).get("name")): member for member in self.members}
        return {name: member for name, member in by_name.items() if is_package_name(name)}

    def _finish(self, staging: Staging, folders: list[str], outcome: Outcome) -> None:
        os.makedirs(staging.modules, exist_ok=True)
        for name in node_modules.package_names(staging.modules):
            if name.startswith(_MEMBER):
                files.remove(f"{staging.modules}/{name}")
        module_folders = [os.path.normpath(f"{staging.folder}/{folder}/node_modules") for folder in folders]
        for modules in module_folders:
            for name, package in node_modules.importable([modules]).items():
                link_package(package, modules, name)
                outcome.count += 1
        try:
            staging.run_scripts(module_folders)
        except Undecided as error:
            outcome.failures.append(f"an install script failed, so its package can be read but may not run: {error}")
        for name, member in self._own_packages.items():
            link_package(member, staging.modules, name)


def _declared(folder: str) -> dict[str, str]:
    path = f"{folder}/package.json"
    manifest = read_manifest(folder)
    if not manifest and "".join(read_text(path).split()) != "{}":
        raise Undecided(f"{path} is not valid JSON")
    declared = {}
    for name, version_range in declared_in(folder).items():
        is_only_peer = not any(at(manifest, section, name) is not None for section in node_locks.SECTIONS[1:])
        if is_package_name(name) and not (is_only_peer and at(manifest, "peerDependenciesMeta", name, "optional")):
            declared[name] = version_range
    return declared


def _overrides_for(overrides: dict[str, Any], manifest: dict[str, Any]) -> dict[str, Any]:
    """npm refuses an override of a direct dependency, which other tools allow. So it becomes the dependency."""
    kept = {}
    for selector, override in overrides.items():
        if selector not in manifest["dependencies"] or not isinstance(override, str):
            kept[selector] = override
        elif not override.startswith("$"):
            manifest["dependencies"][selector] = override
    return kept


def _write_manifests(build: str, manifests: dict[str, dict[str, Any]], layout: Layout) -> None:
    entries: dict[str, Any] = {"": {}, **layout.entries}  # with an empty root, npm works out what is optional
    for number, (folder, manifest) in enumerate(manifests.items()):
        if folder != TOP:
            manifest["name"] = f"{_MEMBER}{number}"
            entries[folder] = manifest
            entries[f"node_modules/{manifest['name']}"] = {"resolved": folder, "link": True}
        files.write(f"{build}/{folder}/package.json", json.dumps(manifest).encode(), durable=False)
    if layout.entries:
        lock = {"lockfileVersion": 3, "requires": True, "packages": entries}
        files.write(f"{build}/package-lock.json", json.dumps(lock).encode(), durable=False)
