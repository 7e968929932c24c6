"""Lays a graph of releases out as a package-lock.json, so that npm installs just what any tool has locked."""

from __future__ import annotations

from collections import deque
from typing import Any

from apiproof.packages.node.specifiers import is_package_name
from apiproof.packages.synced.node_locks import Graph, Release, place_in
from apiproof.support.errors import Undecided

_DEEPEST = 30


class Layout:
    """A package goes at the top, unless another release of its name is in the way. Folders are relative."""

    def __init__(self, graph: Graph) -> None:
        self.entries: dict[str, dict[str, Any]] = {}
        self.unindexed: set[str] = set()
        self._graph = graph
        self._pending: deque[tuple[str, Release]] = deque()

    def add(self, dependent: str, name: str, release: Release) -> str | None:
        """Returns the spec that the dependent must have for it, if it can be installed."""
        if not is_package_name(name) or not is_package_name(release.name):
            self.unindexed.add(name)
            return None
        visible = self.entries.get(place_in(self.entries, dependent, name))
        if not visible or (visible["name"], visible["version"]) != (release.name, release.version):
            place = f"{dependent if visible else ''}/node_modules/{name}".lstrip("/")
            if place.count("node_modules/") > _DEEPEST:
                raise Undecided(f"releases of {name} depend on each other in a circle that node_modules cannot hold")
            self.entries[place] = {**release.fields, "name": release.name, "version": release.version}
            self._pending.append((place, release))
        if name == release.name:
            return release.version
        return f"npm:{release.name}@{release.version}"

    def add_indirect(self) -> None:
        """Level by level, so that nothing is put in the way of a package that has been placed."""
        while self._pending:
            place, release = self._pending.popleft()
            for name, key in release.needs.items():
                needed = self._graph.releases.get(key)
                if needed and (spec := self.add(place, name, needed)):
                    is_optional = name in release.optional or is_for_some_platforms(needed)
                    section = "optionalDependencies" if is_optional else "dependencies"
                    self.entries[place].setdefault(section, {})[name] = spec


def is_for_some_platforms(release: Release) -> bool:
    return "os" in release.fields or "cpu" in release.fields
