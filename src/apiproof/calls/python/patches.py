"""Whether the project, or a package that it imports, adds a name to another package's module or class."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property

from apiproof.calls.python.model import Module
from apiproof.calls.python.modules import Modules
from apiproof.calls.python.search import files_in, read_source
from apiproof.support import files, folders
from apiproof.support.cache import Inputs, cached

_IMPORT = re.compile(rb"(?:import|from) +(\w+)")
_NOT_THE_PROJECT = ("node_modules", "__pycache__", "site-packages")


class Patches:
    def __init__(self, modules: Modules, project_root: str | None) -> None:
        self._modules = modules
        self._project_root = project_root
        self.unsaved_text = ""  # of the file that is being checked, whose imports count too

    def may_add(self, package: str, owner_names: set[str], name: str) -> bool:
        """The owner, in that top-level package, goes by any of these names."""
        patch = Patch(package, owner_names, name)
        if any(patch.is_in(source) for source in self._project_sources):
            return True
        imported = self._imported_by_project | _imported_names(self.unsaved_text.encode(errors="replace"))
        for other_name in sorted(imported - {package}):
            other = self._modules.find(other_name)
            if other and self._is_in_package(patch, other):
                return True
        return False

    def _is_in_package(self, patch: Patch, package: Module) -> bool:
        return any(patch.is_in(read_source(self._modules, path)) for path in self._files_naming(package, patch.package))

    def _files_naming(self, package: Module, other_name: str) -> list[str]:
        """Those that mention the other package. They are few, and are the same for each of its names."""

        def search(inputs: Inputs) -> list[str]:
            # Only folders are watched: an upgrade replaces a package's files, which changes their stamps.
            inputs.watch(package.folder or package.source or "")
            paths = [path for _, path in files_in(package, inputs) if path.endswith(".py")]
            return [path for path in paths if other_name.encode() in read_source(self._modules, path)]

        return cached("mentions", f"{package.folder or package.source}\0{other_name}", search)

    @cached_property
    def _project_sources(self) -> list[bytes]:
        if self._project_root is None:
            return []
        return [read_source(self._modules, path) for path in self._python_files(self._project_root)]

    @cached_property
    def _imported_by_project(self) -> set[str]:
        names: set[str] = set()
        for source in self._project_sources:
            names |= _imported_names(source)
        return names

    def _python_files(self, root: str) -> Iterator[str]:
        pending = [root]
        while pending:
            self._modules.require_time()
            folder = pending.pop()
            for name in files.names_in(folder):
                path = f"{folder}/{name}"
                if name.endswith(".py"):
                    yield path
                elif "." not in name and name not in _NOT_THE_PROJECT and _is_source_folder(path):
                    pending.append(path)


class Patch:
    def __init__(self, package: str, owner_names: set[str], name: str) -> None:
        self.package = package
        self._owners = {owner.encode() for owner in owner_names}
        self._name = name.encode()
        word = re.escape(self._name)
        self._assignment = re.compile(rb"\b(\w+)\.%s *(?::[^=\n]+)?=(?!=)" % word)
        self._setattr = re.compile(rb"""setattr\(\s*[\w.]*?(\w+),\s*['"]%s['"]""" % word)
        self._registration = re.compile(rb"""register\w*(?:accessor|namespace|method)\(\s*['"]%s['"]""" % word)

    def is_in(self, source: bytes) -> bool:
        if self._name not in source or self.package.encode() not in source:
            return False
        if self._registration.search(source):
            return True
        receivers = {*self._assignment.findall(source), *self._setattr.findall(source)}
        return any(self._may_be_the_owner(receiver, source) for receiver in receivers)

    def _may_be_the_owner(self, receiver: bytes, source: bytes) -> bool:
        """By its name, as an alias, or as the variable of a loop."""
        if receiver in self._owners:
            return True
        binding = rb"(\w+) as %s\b|\b%s = ([\w.]+)\s*\n|\bfor %s in (.*)" % (receiver, receiver, receiver)
        values = b" ".join(b" ".join(groups) for groups in re.findall(binding, source))
        return not self._owners.isdisjoint(re.findall(rb"\w+", values))


def _imported_names(source: bytes) -> set[str]:
    names = set()
    for line in source.split(b"\n"):
        if match := _IMPORT.match(line.lstrip()):
            names.add(match[1].decode())
            if match[0].startswith(b"import"):
                names.update(name.decode() for name in re.findall(rb", *(\w+)", line))
    return names


def _is_source_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path) and not folders.is_python_environment(path)
