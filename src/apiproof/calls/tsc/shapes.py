"""What the typings say that a value has: its members, the types that it is made of, and where they are declared."""

from __future__ import annotations

from apiproof.calls.tsc.compiler import Program, file_of, files_of
from apiproof.calls.tsc.tree import Kind, Node, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json

# The compiler's flags for types,
ANYTHING = 1 | 2 | 1 << 17  # any, unknown, object
OBJECT = 1 << 20
UNION = 1 << 27
INTERSECTION = 1 << 28
GENERIC = 1 << 19 | 1 << 24 | 1 << 25 | 1 << 26  # a type parameter, and what is computed from one
NOTHING = 4 | 8 | 16 | 1 << 18  # undefined, null, void, never
# and for symbols.
CLASS = 32
INTERFACE = 64
MODULE = 512
METHOD = 8192
ALIAS = 1 << 21
_VALUE = 1 | 2 | 16 | CLASS

CALL, CONSTRUCT = 0, 1  # the kinds of signature
_MOST_ARMS = 40
_MOST_BASES = 60
_MOST_MEMBERS_TRIED = 40


class Shape:
    """One object type. An intersection is one shape; a union is several."""

    def __init__(self, members: list[Json]) -> None:
        self.members = {member["name"]: member for member in members}
        self.symbols: list[Json] = []  # of the type itself, or of each part of an intersection
        self.bases: list[Json] = []  # the symbols of all that it inherits from
        self.is_open = False  # it has an index signature, or a base that the compiler could not find

    @property
    def names(self) -> list[str]:
        return [symbol["name"] for symbol in self.symbols if symbol["name"].isidentifier() and _is_named(symbol)]

    @property
    def lineage(self) -> set[str]:
        return {*self.names, *[base["name"] for base in self.bases if _is_named(base)]}

    @property
    def files(self) -> list[str]:
        """Where it and its members are declared, its own file first."""
        paths = []
        for symbol in [*self.symbols, *self.bases, *self.members.values()]:
            paths += files_of(symbol)
        return list(dict.fromkeys(paths))

    @property
    def has_own_members(self) -> bool:
        """Whether some come from the project, as those of a schema do."""
        return any(any(map(is_own, files_of(member))) for member in self.members.values())

    @property
    def has_methods(self) -> bool:
        return any(member["flags"] & METHOD for member in self.members.values())

    @property
    def is_class(self) -> bool:
        return any(symbol["flags"] & CLASS for symbol in self.symbols)

    @property
    def is_module(self) -> bool:
        """A class with a namespace of the same name is not one."""
        return any(symbol["flags"] & (MODULE | CLASS | INTERFACE) == MODULE for symbol in self.symbols)


class Shapes:
    """Works them out for one program."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._shapes: dict[int, Shape] = {}
        self._signatures: dict[tuple[int, int], list[Json]] = {}
        self._trees: dict[str, Tree] = {}

    def arms(self, value_type: Json) -> list[Json] | None:
        """The types that a value may have, but for null and undefined. None if it may be anything."""
        if value_type["flags"] & GENERIC:
            constraint = self._program.ask("getBaseConstraintOfType", type=value_type["id"])
            if not constraint or constraint["flags"] & GENERIC:
                return None
            value_type = constraint
        arms = [value_type]
        if value_type["flags"] & UNION:
            arms = self._program.ask_list("getTypesOfType", objectId=value_type["id"])
        if len(arms) > _MOST_ARMS or any(arm["flags"] & (ANYTHING | GENERIC) for arm in arms):
            return None
        return [arm for arm in arms if not arm["flags"] & NOTHING]

    def of(self, object_type: Json) -> Shape:
        if object_type["id"] not in self._shapes:
            self._shapes[object_type["id"]] = self._read(object_type)
        return self._shapes[object_type["id"]]

    def of_module(self, module: Json, exports: list[Json]) -> Shape:
        shape = Shape([export for export in exports if export["flags"] & (_VALUE | ALIAS)])
        shape.symbols.append(module)
        return shape

    def signatures(self, function_type: Json, kind: int) -> list[Json]:
        key = (function_type["id"], kind)
        if key not in self._signatures:
            self._signatures[key] = self._program.ask_list("getSignaturesOfType", type=function_type["id"], kind=kind)
        return self._signatures[key]

    def has_behaviour(self, shape: Shape, member_names: list[str]) -> bool:
        """Whether code made the value. Mere data may have come from a server, with more in it than is declared."""
        members = [shape.members[name] for name in member_names]
        if shape.is_module or any(member["flags"] & METHOD for member in members):
            return True
        references = [member["reference"] for member in members[:_MOST_MEMBERS_TRIED]]
        member_types = self._program.ask_list("getTypesOfSymbols", symbols=references)
        return any(self.signatures(member_type, CALL) for member_type in member_types)

    def _read(self, object_type: Json) -> Shape:
        type_id = object_type["id"]
        shape = Shape(self._program.ask_list("getPropertiesOfType", type=type_id))
        shape.is_open = bool(self._program.ask("getIndexInfosOfType", type=type_id))
        if "aliasSymbol" in object_type:
            shape.symbols.append(self._program.ask("getAliasSymbolOfType", objectId=type_id))
        shape.symbols += self._symbols_of(object_type)
        self._add_bases(shape)
        return shape

    def _symbols_of(self, object_type: Json) -> list[Json]:
        parts = [object_type]
        if object_type["flags"] & INTERSECTION:
            parts = self._program.ask_list("getTypesOfType", objectId=object_type["id"])
        return [self._program.ask("getSymbolOfType", objectId=part["id"]) for part in parts if "symbol" in part]

    def _add_bases(self, shape: Shape) -> None:
        """Reads each `extends`, since the compiler silently drops one that it cannot find, as without @types/node."""
        waiting = list(shape.symbols)
        seen = {symbol["reference"]["id"] for symbol in waiting}
        while waiting and not shape.is_open:
            for base_type in self._base_types(waiting.pop()):
                if base_type["flags"] & (ANYTHING | GENERIC) or len(seen) > _MOST_BASES:
                    shape.is_open = True
                    return
                new = [base for base in self._symbols_of(base_type) if base["reference"]["id"] not in seen]
                seen.update(base["reference"]["id"] for base in new)
                shape.bases += new
                waiting += new

    def _base_types(self, symbol: Json) -> list[Json]:
        if not symbol["flags"] & (CLASS | INTERFACE):
            return []
        locations = []
        for declaration in symbol.get("declarations", []):
            if is_built_in(file_of(declaration)):
                continue  # the compiler's own library is whole, and large
            for clause in self._node(declaration).children:
                if clause.kind == Kind.HERITAGE:
                    locations += [base.location for base in clause.children]
        return self._program.ask_list("getTypeAtLocations", locations=locations) if locations else []

    def _node(self, declaration: str) -> Node:
        path = file_of(declaration)
        if path not in self._trees:
            self._trees[path] = Tree(self._program, path)
        return Node(self._trees[path], int(declaration.partition(".")[0]))


def is_object(arm: Json) -> bool:
    return bool(arm["flags"] & (OBJECT | INTERSECTION))


def is_built_in(path: str) -> bool:
    """Whether it is one of the compiler's own typings of the language, such as lib.es5.d.ts."""
    return path.rpartition("/")[2].startswith("lib.") and path.endswith(".d.ts") and "/node_modules/" not in path


def is_own(path: str) -> bool:
    return "/node_modules/" not in path and not is_built_in(path)


def _is_named(symbol: Json) -> bool:
    """The compiler calls an anonymous type `__type`. `Partial` and its like say nothing of what a type is."""
    return not symbol["name"].startswith("__") and not all(map(is_built_in, files_of(symbol)))
