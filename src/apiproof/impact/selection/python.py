"""What a folder's Python manifests and lock files ask for."""

from __future__ import annotations

import re
from functools import cache, cached_property

from apiproof.impact.selection.place import Place, Wanted, is_manifest
from apiproof.packages.package import canonical
from apiproof.packages.python import dependencies, locks
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.installed import python_version
from apiproof.packages.python.scripts import script_in
from apiproof.source.code import PYPI
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_toml

_COMPILED = re.compile(r"(?m)#\s+via\b")  # as pip-compile, uv and PDM mark what they write


class PythonPlace(Place):
    ecosystem = PYPI
    environment: PythonEnvironment

    @cached_property
    def needs(self) -> dict[str, set[str]]:
        if not self.environment.installed:
            return {}
        needs = {}
        for name, requirements in dependencies.required_by(self.environment.installed, self._python).items():
            needs[name] = {canonical(requirement.name) for requirement in requirements}
        return needs

    def is_own(self, name: str) -> bool:
        installed = self.environment.installed
        return installed is not None and bool(installed.source_of(name))

    def shares_packages_with(self, other: Place) -> bool:
        return isinstance(other, PythonPlace) and other.environment.prefix == self.environment.prefix

    def wanted_in(self, top: str) -> dict[str, Wanted]:
        home, *above = self._folders_in(top)
        wanted = self._declared_in(home)
        has_lock = self._add_pins(home, wanted)
        if not has_lock and (lock_home := _uv_workspace_among(above)):
            self._add_pins(lock_home, wanted)
        return wanted

    def admits(self, version_range: str, version: str) -> bool:
        return dependencies.admits(version_range, version)

    def exact(self, name: str, version: str) -> str:
        return f"{name}=={version}"

    def newest_in(self, name: str, version_range: str) -> str:
        return name + (dependencies.for_pip(version_range) or ">=0")

    @cached_property
    def _python(self) -> str:
        return python_version(self.environment.prefix) if self.environment.prefix else ""

    def _declared_in(self, home: str) -> dict[str, Wanted]:
        wanted: dict[str, Wanted] = {}
        is_compiled = cache(_is_compiled)
        for dependency in dependencies.declared_in(home, self._python):
            entry = wanted.setdefault(dependency.name, Wanted())
            if dependency.source:
                entry.sources.add(dependency.source)
            if is_compiled(dependency.file):
                entry.is_locked = True
            else:
                entry.is_direct = True
            if pin := re.fullmatch(r"==([\w.!+-]+)", dependencies.for_pip(dependency.range)):
                entry.versions.add(pin[1])
                if not is_compiled(dependency.file):
                    entry.pinned = entry.pinned or pin[1]
            elif dependency.range not in ("", "*", entry.range):
                entry.range = f"{entry.range},{dependency.range}".lstrip(",")
        return wanted

    def _add_pins(self, home: str, wanted: dict[str, Wanted]) -> bool:
        """Returns whether there is a lock file."""
        has_lock = any("lock" in name and is_manifest(name, PYPI) for name in files.names_in(home))
        for pin in locks.all_pins(home) if has_lock else []:
            if pin.version and any(dependencies.applies(marker, self._python) for marker in pin.markers or [""]):
                entry = wanted.setdefault(canonical(pin.name), Wanted())
                entry.versions.add(pin.version)
                entry.is_locked = True
                if pin.source:
                    entry.sources.add(pin.source)
        return has_lock


class ScriptPlace(PythonPlace):
    """A script with a header is its own manifest, and stands for its own folder."""

    def shares_packages_with(self, other: Place) -> bool:
        return other is self

    def wanted_in(self, top: str) -> dict[str, Wanted]:
        path = self._folders_in(top)[0]
        script = script_in(path, files.peek(path))
        if script is None:
            return {}
        wanted = {name: Wanted(",".join(ranges), is_direct=True) for name, ranges in script.dependencies.items()}
        for name, version in script.locked.items():
            entry = wanted.setdefault(name, Wanted(is_locked=True))
            if version:
                entry.versions.add(version)
            if entry.range.replace(" ", "") == f"=={version}":
                entry.range, entry.pinned = "", version
        return wanted


def _is_compiled(path: str) -> bool:
    return path.endswith(".txt") and _COMPILED.search(files.peek(path)) is not None


def _uv_workspace_among(folders: list[str]) -> str | None:
    for folder in folders:
        if at(read_toml(Inputs(), f"{folder}/pyproject.toml"), "tool", "uv", "workspace"):
            return folder
    return None
