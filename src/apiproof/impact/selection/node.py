"""What a folder's package.json and the lock file above it ask for."""

from __future__ import annotations

import os
import re
from functools import cache, cached_property

import yaml

from apiproof.impact.selection.place import Place, Wanted
from apiproof.packages.node import locks, node_modules, ranges
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.manifests import declared_in
from apiproof.project.project import Project
from apiproof.source.code import NPM
from apiproof.support import files
from apiproof.support.documents import at, string, table


class NodePlace(Place):
    ecosystem = NPM
    environment: NodeEnvironment

    @cached_property
    def needs(self) -> dict[str, set[str]]:
        needs = {}
        for name, folder in node_modules.importable(self.environment.module_folders).items():
            needs[name] = set(table(node_modules.read_manifest(folder).get("dependencies")))
        return needs

    def is_own(self, name: str) -> bool:
        if self.installed(name):
            return super().is_own(name)
        return name in self.environment.layout.own_packages

    def wanted_in(self, top: str) -> dict[str, Wanted]:
        folders = self._folders_in(top)
        locked_in = self.project.part(_NodeLocks).versions
        declared = declared_in(folders[0])
        is_by_range = os.path.isfile(f"{folders[0]}/yarn.lock")
        indirect = [name for dependent, name in locked_in(folders[0]) if is_by_range or dependent == locks.TOP]
        wanted = {}
        for name in dict.fromkeys([*declared, *indirect]):
            spec = declared.get(name, "")
            wanted[name] = _wanted_by_spec(_from_catalog(name, spec, folders)) if name in declared else Wanted()
            if version := locks.version_of(name, spec, folders, locked_in):
                wanted[name].versions.add(version)
                wanted[name].is_locked = True
        return wanted

    def admits(self, version_range: str, version: str) -> bool:
        return ranges.admits(version_range, version)

    def exact(self, name: str, version: str) -> str:
        return f"{name}@{version}"

    def newest_in(self, name: str, version_range: str) -> str:
        return f"{name}@{version_range.strip() or '*'}"


class _NodeLocks:
    """A workspace's members share one lock file, which is read once."""

    def __init__(self, project: Project) -> None:
        self.versions = cache(locks.versions)


def _wanted_by_spec(spec: str) -> Wanted:
    if ":" in spec or "/" in spec:
        return Wanted(is_direct=True, sources={spec})
    if pin := re.fullmatch(r"[=v]?(\d+\.\d+\.\d[\w.+-]*)", spec):
        return Wanted(is_direct=True, versions={pin[1]}, pinned=pin[1])
    return Wanted(spec, is_direct=True)


def _from_catalog(name: str, spec: str, folders: list[str]) -> str:
    """The range that pnpm's `catalog:` stands for. Any other spec is returned as it is."""
    if not spec.startswith("catalog:"):
        return spec
    catalog = spec.removeprefix("catalog:") or "default"
    for folder in folders:
        try:
            workspace = yaml.load(files.peek(f"{folder}/pnpm-workspace.yaml"), yaml.BaseLoader)
        except yaml.YAMLError:
            continue
        if version_range := string(at(workspace, "catalogs", catalog, name) or at(workspace, "catalog", name)):
            return version_range
    return spec
