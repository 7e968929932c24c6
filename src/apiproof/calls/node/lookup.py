"""Follows a name through a package's modules. Each answer lists all that the value may be; none means it is absent."""

from __future__ import annotations

import os

from apiproof.calls.node.entries import Entries
from apiproof.calls.node.runtime import Runtime
from apiproof.calls.node.shape import INTEROP, LINK, NAMESPACE, OBJECT, OPAQUE_SHAPE, Outline, Shape
from apiproof.source.reference import IMPORT, REQUIRE
from apiproof.support.budget import Budget
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.calls.node.shape import Row

_DEEPEST = 40  # links and stars, one inside another
_MOST_ALTERNATIVES = 50
_BYTES_A_SECOND = 2_000_000  # a slow machine's pace at outlining
_INHERITED = ("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString")
_ALWAYS_POSSIBLE = (*_INHERITED, "valueOf", "__esModule", "__proto__")


class OutOfTime(Exception):
    pass


class Value(Struct):
    shape: Shape
    file: str = ""


UNSURE = Value(OPAQUE_SHAPE)  # it may not even be there


class Lookup:
    """Its methods raise `OutOfTime`."""

    def __init__(self, runtime: Runtime, budget: Budget) -> None:
        self.entries = Entries(runtime)
        self.runtime = runtime
        self.budget = budget
        self._outlines: dict[str, Outline] = {}
        self._imported: dict[tuple[str, str, str], list[str]] = {}
        self._visiting: set[tuple[str, str, str]] = set()

    def modules(self, paths: list[str], loader: str) -> list[Value]:
        """What loading any one of the files gives."""
        values = []
        for path in paths:
            outline = self.outline(path)
            if not outline.is_esm and loader != REQUIRE:
                values.append(Value(Shape(INTEROP), path))
            elif outline.is_esm and loader == REQUIRE and self._may_be_unwrapped(outline):
                values.append(UNSURE)
            else:
                values += self._exports_of(path)
        return values or [UNSURE]

    def _may_be_unwrapped(self, outline: Outline) -> bool:
        """Node lets a module choose what `require` gives, and some tools give a lone default export."""
        names = set(Shape(*outline.exports[0]).members)
        return "module.exports" in names or (names == {"default"} and not self.runtime.is_plain_node)

    def member(self, owners: list[Value], name: str) -> list[Value]:
        members = []
        for owner in self.resolved(owners, name):
            members += self._own_member(owner, name)
        return members if len(members) <= _MOST_ALTERNATIVES else [UNSURE]

    def resolved(self, values: list[Value], name: str = "") -> list[Value]:
        """The values with their links followed, except for a link that may itself have the member `name`."""
        targets = []
        for value in values:
            shape = value.shape
            if shape.kind == LINK and not (name and (shape.is_open or shape.stars or name in shape.members)):
                targets += self._follow(value, name)
            elif shape.kind == INTEROP and not self.runtime.is_plain_node and name != "default":
                targets += self.resolved(self._exports_of(value.file), name)
            else:
                targets.append(value)
        return targets

    def names(self, owners: list[Value]) -> set[str]:
        """The members that are known. There may be more."""
        names: set[str] = set()
        seen: set[tuple[str, str]] = set()
        pending = list(owners)
        while pending:
            value = pending.pop()
            names.update(value.shape.members)
            for owner in self.resolved([value]):
                if owner.shape.kind == INTEROP:
                    names.update(self._lexed_names(owner.file) or ())
                names.update(owner.shape.members)
                stars = {(owner.file, star) for star in owner.shape.stars} - seen
                seen.update(stars)
                for _, star in stars:
                    pending += map(_without_default, self._star(owner, star))
        return names - {"__esModule"}

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            if not self.budget.allows(0):
                raise OutOfTime
            self._outlines[path] = Outline(*cached("node-outline", path, lambda inputs: self._read(path, inputs)))
        return self._outlines[path]

    def _read(self, path: str, inputs: Inputs) -> Row:
        from apiproof.calls.node.outline import read_outline

        if inputs.watch(path) and not self.budget.allows(os.path.getsize(path) / _BYTES_A_SECOND):
            raise OutOfTime
        return read_outline(path).values()

    def _exports_of(self, path: str) -> list[Value]:
        return [Value(Shape(*row), path) for row in self.outline(path).exports]

    def _files(self, importer: str, specifier: str, loader: str) -> list[str]:
        key = importer, specifier, loader
        if key not in self._imported:
            self._imported[key] = self.entries.imported_by(importer, specifier, loader)
        return self._imported[key]

    def _follow(self, link: Value, name: str) -> list[Value]:
        shape = link.shape
        key = link.file, shape.source, f"link {shape.path}"
        if key in self._visiting or len(self._visiting) > _DEEPEST or not self.budget.allows(0):
            return [UNSURE]
        self._visiting.add(key)
        try:
            values = self.modules(self._files(link.file, shape.source, shape.loader), shape.loader)
            for step in shape.path:
                values = self.member(values, step)
            return self.resolved(values, name) or [UNSURE]
        finally:
            self._visiting.discard(key)

    def _own_member(self, owner: Value, name: str) -> list[Value]:
        shape = owner.shape
        if shape.kind == INTEROP:
            return self._imported_from_commonjs(owner.file, name)
        if name in shape.members:
            # In CommonJS a later copy from another module may overwrite it.
            may_be_overwritten = shape.kind != NAMESPACE and shape.is_open
            return [Value(OPAQUE_SHAPE if may_be_overwritten else Shape(*shape.members[name]), owner.file)]
        if shape.kind not in (NAMESPACE, OBJECT) or name in _ALWAYS_POSSIBLE:
            return [UNSURE]
        if name != "default" or shape.kind != NAMESPACE:
            for members in self._through_stars(owner, name):
                if members:
                    return members
        return [UNSURE] if shape.is_open else []

    def _through_stars(self, owner: Value, name: str) -> Iterator[list[Value]]:
        """A file that is named after the export is tried first, since an index may have hundreds."""
        is_unsure = False
        for star in sorted(owner.shape.stars, key=lambda star: name not in star):
            key = owner.file, star, name
            if key in self._visiting:
                continue
            if len(self._visiting) > _DEEPEST or not self.budget.allows(0):
                is_unsure = True
                break
            self._visiting.add(key)
            try:
                members = self.member(self._star(owner, star), name)
            finally:
                self._visiting.discard(key)
            if members and all(member is UNSURE for member in members):
                is_unsure = True
            else:
                yield members
        if is_unsure:
            yield [UNSURE]

    def _star(self, owner: Value, specifier: str) -> list[Value]:
        loader = IMPORT if self.outline(owner.file).is_esm else REQUIRE
        return self.modules(self._files(owner.file, specifier, loader), loader)

    def _imported_from_commonjs(self, path: str, name: str) -> list[Value]:
        exports = self._exports_of(path)
        if not self.runtime.is_plain_node:  # only `default` comes here, on which tools differ
            return exports + self.member(exports, name)
        if name == "default":
            return exports
        lexed_names = self._lexed_names(path)
        if lexed_names is None or name in lexed_names:
            return self.member(exports, name) or [UNSURE]
        return []

    def _lexed_names(self, path: str) -> set[str] | None:
        """None if some file on the way could not be read."""
        names: set[str] = set()
        paths = [path]
        for current in paths:
            outline = self.outline(current)
            if outline.lexed_stars is None:
                return None
            names.update(outline.lexed_names)
            for star in outline.lexed_stars:
                targets = self._files(current, star, REQUIRE)
                if not targets:
                    return None
                paths += [target for target in targets if target not in paths]
        return names


def _without_default(module: Value) -> Value:
    members = {name: row for name, row in module.shape.members.items() if name != "default"}
    return module.replace(shape=module.shape.replace(members=members))
