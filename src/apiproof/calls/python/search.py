"""Searches a whole package's text for a name that seems to be missing: does other code supply it, or has it moved?"""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator

from apiproof.calls import quirks
from apiproof.calls.python.model import Module
from apiproof.calls.python.modules import Modules, OutOfTime, binary_may_spell
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

_MOST_HOMES = 20
_LARGEST_SOURCE = 32 * files.MB
_NOT_THE_LIBRARY = ("__pycache__", "tests", "test", "_vendor", "vendor")


class Traces(Struct):
    """What a package's files say about one name."""

    is_patched: bool = False  # code sets it on some object, or may set anything on the package
    has_import_hook: bool = False
    binaries: tuple[str, ...] = ()  # those that spell it
    homes: tuple[str, ...] = ()  # the modules that may have something of that name
    replacement_note: str = ""  # what the package itself advises

    def joined(self, other: Traces) -> Traces:
        return Traces(
            is_patched=self.is_patched or other.is_patched,
            has_import_hook=self.has_import_hook or other.has_import_hook,
            binaries=self.binaries + other.binaries,
            homes=self.homes + other.homes,
            replacement_note=self.replacement_note or other.replacement_note,
        )


def search(modules: Modules, package: Module, name: str) -> Traces:
    """Raises `OutOfTime` rather than answer from a part of the package."""
    key = f"{package.folder or package.source}\0{name}"
    return Traces(*cached("name-search", key, lambda inputs: _Search(package, name).run(inputs, modules).values()))


def removal_note(modules: Modules, package: Module | str, name: str) -> str:
    """What the package's own source says to use in place of the name. Empty if it says nothing, or time is up."""
    module = modules.find(package) if isinstance(package, str) else package
    try:
        return search(modules, module, name).replacement_note if module else ""
    except OutOfTime:
        return ""


def read_source(modules: Modules, path: str) -> bytes:
    """Unlike `Modules.read`, it keeps nothing in memory."""
    modules.require_time()
    try:
        return files.read_bytes(path, _LARGEST_SOURCE) or b""
    except Undecided:
        return b""


class _Search:
    def __init__(self, package: Module, name: str) -> None:
        self._package = package
        self._name = name
        word = re.escape(name).encode()
        # `x.name = …` on anything but `self`, or `setattr(x, "name", …)`
        self._assignment = re.compile(rb"\.%s(?<!\bself\.%s) *(?::[^=\n]+)?=(?!=)" % (word, word))
        self._setattr = re.compile(rb"""setattr\([^,()]+, *['"]%s['"]""" % word)
        self._definition = re.compile(rb"(?m)^(?:(?:async def|def|class) %s\b|%s *[:=])" % (word, word))
        self._import = re.compile(rb"(?m)^from (\w[\w.]*) import (?:\w+, )*%s\b" % word)
        self._package_as_argument = re.compile(
            rb"""[(,] *sys\.modules\[['"]%s['"]\]""" % re.escape(package.name).encode()
        )
        self._is_patched = False
        self._has_import_hook = False
        self._binaries: list[str] = []
        self._homes: list[str] = []
        self._note = ""

    def run(self, inputs: Inputs, modules: Modules) -> Traces:
        for module_name, path in files_in(self._package, inputs):
            inputs.watch(path)
            if path.endswith(".py"):
                self._search_source(module_name, read_source(modules, path))
            elif binary_may_spell(path, f"{self._name}\0"):
                self._binaries.append(path)
        homes = tuple(dict.fromkeys(self._homes))[:_MOST_HOMES]
        return Traces(self._is_patched, self._has_import_hook, tuple(self._binaries), homes, self._note)

    def _search_source(self, module_name: str, source: bytes) -> None:
        if _may_set_up_the_package(module_name):
            if b"sys.meta_path." in source:
                self._has_import_hook = True
            if self._package_as_argument.search(source):
                self._is_patched = True
        if self._name.encode() in source:
            from apiproof.calls.python.removals import note_in

            if self._assignment.search(source) or self._setattr.search(source):
                self._is_patched = True
            if self._definition.search(source):
                self._homes.append(module_name)
            self._homes += [origin.decode() for origin in self._import.findall(source)]
            self._note = self._note or note_in(source, self._name)
        if module_name.endswith(f".{self._name}"):
            self._homes.append(module_name.rpartition(".")[0])


def _may_set_up_the_package(module_name: str) -> bool:
    """Whether it is a private module right below the top package."""
    if any(name in module_name for name in quirks.HARMLESS_IMPORT_HOOKS):
        return False
    return module_name.count(".") == 1 and "._" in module_name


def files_in(package: Module, inputs: Inputs) -> Iterator[tuple[str, str]]:
    """The module name and path of each source file and binary, the shallowest first."""
    if not package.folder:
        if package.source:
            yield package.name, package.source
        return
    folders = deque([(package.name, package.folder)])
    while folders:
        package_name, folder = folders.popleft()
        for name in inputs.names(folder):
            path = f"{folder}/{name}"
            if name == "__init__.py":
                yield package_name, path
            elif name.endswith((".py", ".so")):
                yield f"{package_name}.{name.partition('.')[0]}", path
            elif name.isidentifier() and name not in _NOT_THE_LIBRARY and not os.path.islink(path):
                folders.append((f"{package_name}.{name}", path))
