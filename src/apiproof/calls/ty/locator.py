"""From a place that ty names in an installed file to what our own reading has there.

ty believes stubs, which may be incomplete or for another version. So a stub only gives a name to look up in the source.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import Class, DefinedClass, DefinedFunction, Function, Module, ModuleFile, Namespace
from apiproof.calls.python.signatures import methods_of
from apiproof.calls.ty.server import Place
from apiproof.support import files
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target


class Located(Struct):
    """A class or a function at the top of an installed module."""

    module: str
    name: str
    targets: tuple[Target, ...]  # several, if it is defined in the branches of an `if`

    @property
    def classes(self) -> list[DefinedClass]:
        return [target for target in self.targets if isinstance(target, DefinedClass)]


class Locator:
    def __init__(self, lookup: Lookup, sites: list[str]) -> None:
        self._lookup = lookup
        self._sites = sites
        self._methods: dict[Place, list[Target]] = {}
        self._located: dict[Place, Located | None] = {}

    def module_name(self, path: str) -> str | None:
        """None for a file that is not installed: the project's own, or the standard library's."""
        real_path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        for site in self._sites:
            for spelling in (path, real_path):
                if files.is_within(spelling, site):
                    stem, _ = os.path.splitext(os.path.relpath(spelling, site))
                    top, *rest = stem.removesuffix("/__init__").split("/")
                    return ".".join([top.removesuffix("-stubs"), *rest])
        return None

    def at(self, place: Place) -> Located | None:
        if place not in self._located:
            self._located[place] = self._locate(place)
        return self._located[place]

    def methods_at(self, place: Place) -> list[Target]:
        """What an instance gets for the method that is defined there. Empty if it is none, or cannot be told."""
        if place not in self._methods:
            self._methods[place] = self._locate_method(place)
        return self._methods[place]

    def public_name(self, located: Located) -> str:
        """The shortest dotted name that leads to it, such as `httpx.Client` for `httpx._client.Client`."""
        words = located.module.split(".")
        for length in range(1, len(words)):
            module = ".".join(words[:length])
            targets = self._lookup.follow(self._lookup.import_module(module), (located.name,))
            if any(_is_same(target, located.targets[0]) for target in targets):
                return f"{module}.{located.name}"
        return f"{located.module}.{located.name}"

    def _locate(self, place: Place) -> Located | None:
        for file, name, binding in self._definitions_around(place):
            if binding.line == place.line:
                return self._as_it_runs(file, name, binding)
        return None

    def _locate_method(self, place: Place) -> list[Target]:
        for file, _, binding in self._definitions_around(place):
            if isinstance(binding, Class):
                for name, _ in _defined_around(binding.names, place.line):
                    return methods_of(self._lookup, DefinedClass(file, binding), name) or []
        return []

    def _definitions_around(self, place: Place) -> Iterator[tuple[ModuleFile, str, Class | Function]]:
        module_name = self.module_name(place.path)
        module = self._lookup.modules.find(module_name) if module_name else None
        if module is None:
            return
        file = ModuleFile(module, _as_we_spell_it(place.path, module))
        for name, binding in _defined_around(self._lookup.modules.outline(file).names, place.line):
            yield file, name, binding

    def _as_it_runs(self, file: ModuleFile, name: str, binding: Class | Function) -> Located | None:
        targets = self._lookup.follow([file.module], (name,))
        if targets and all(isinstance(target, DefinedClass | DefinedFunction) for target in targets):
            return Located(file.module.name, name, tuple(targets))
        if file.is_stub and isinstance(binding, Class):  # it is compiled, and the stub is all that can be read
            return Located(file.module.name, name, (DefinedClass(file, binding),))
        return None


def _defined_around(names: Namespace, line: int) -> Iterator[tuple[str, Class | Function]]:
    for name in names:
        for binding in names[name]:
            if isinstance(binding, Class | Function) and binding.line <= line <= binding.end_line:
                yield name, binding


def _as_we_spell_it(path: str, module: Module) -> str:
    """One file under two paths would be read twice."""
    for ours in (module.source, module.stub):
        if ours and os.path.realpath(ours) == os.path.realpath(path):
            return ours
    return path


def _is_same(one: Target, other: Target) -> bool:
    if isinstance(one, DefinedClass | DefinedFunction) and isinstance(other, DefinedClass | DefinedFunction):
        return (one.file.path, one.definition.line) == (other.file.path, other.definition.line)
    return False
