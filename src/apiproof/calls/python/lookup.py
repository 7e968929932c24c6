"""What a dotted name may stand for. A step gives every candidate; none means that the name is missing."""

from __future__ import annotations

import builtins

from apiproof.calls.python.model import ALIAS, CHANGED, CLASS, FUNCTION, IMPORTED, SAME, Class, Function, Outline
from apiproof.calls.python.modules import Module, Modules
from apiproof.packages.python import stdlib
from apiproof.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import Any

    from apiproof.calls.python.model import Dotted

OPAQUE = "<there, and nothing more is known>"
UNKNOWN = "<perhaps there>"
_NOT_IN_BINARY = "<perhaps there, though the binary that would give it never spells it>"
_DEEPEST = 60
_ENUMS = ("enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag")
PLAIN_BASES = ("builtins.object", "typing.Generic", "typing.Protocol", "abc.ABC")
_PLAIN_METACLASSES = ("builtins.type", "abc.ABCMeta")
DATACLASS = "dataclasses.dataclass"
_PLAIN_DECORATORS = """
abc.abstractmethod builtins.classmethod builtins.staticmethod contextlib.asynccontextmanager contextlib.contextmanager
dataclasses.dataclass enum.unique functools.cache functools.lru_cache functools.total_ordering typing.deprecated
typing.final typing.no_type_check typing.overload typing.override typing.runtime_checkable warnings.deprecated
"""


class Defined:
    """A function or class, and the file that it is written in."""

    def __init__(self, module: Module, path: str, form: Function | Class) -> None:
        self.module, self.path, self.form = module, path, form


if TYPE_CHECKING:
    Thing = Module | Defined | str  # a string is one of the marks above, or a name in the standard library


class Lookup:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._active: list[Hashable] = []
        self._known: dict[Hashable, list[Thing]] = {}
        self._circles = 0

    def module(self, name: str) -> list[Thing]:
        """What `import name` gets."""
        top = name.partition(".")[0]
        if top in stdlib.ALWAYS or top == "typing_extensions":
            return [name.replace("typing_extensions", "typing")]
        if found := self.modules.find(name):
            return [found]
        above, _, word = name.rpartition(".")
        parent = self.modules.find(above) if above else None
        if not parent:
            return [UNKNOWN] if not above or self.module(above) else []
        if not parent.source or self._makes_modules(parent):
            return [UNKNOWN]
        return [UNKNOWN] if any(isinstance(it, Module) for it in self.step(parent, word)) else []

    def follow(self, things: list[Thing], names: tuple[str, ...]) -> list[Thing]:
        for name in names:
            things = [found for thing in things for found in self.step(thing, name)]
        return things

    def step(self, thing: Thing, name: str) -> list[Thing]:
        if isinstance(thing, str):
            return [UNKNOWN if thing.startswith("<") else f"{thing}.{name}"]
        if isinstance(thing, Module):
            submodule = self.modules.find(f"{thing.name}.{name}") if thing.folder else None
            found = self._once((thing.name, name), lambda: self._in_module(thing, name))
            if submodule:
                return [*(it for it in found if it not in (UNKNOWN, _NOT_IN_BINARY)), submodule]
            return found or [UNKNOWN] * _may_be_set_from_c(name)
        if isinstance(thing.form, Class):
            return self._once((thing.path, id(thing.form.names), name), lambda: self._in_class(thing, name), [UNKNOWN])
        return [UNKNOWN]

    def named(self, owner: Defined, dotted: Dotted) -> list[Thing]:
        """What a name that is written in the owner's file stands for."""
        return self._named(owner.module, owner.path, dotted)

    def is_plain(self, thing: Defined) -> bool:
        """Whether its decorators and metaclass leave it as it is written."""
        form = thing.form
        if isinstance(form, Class):
            metaclasses = [found for name in form.metaclass for found in self.named(thing, name)]
            if not all(found in _PLAIN_METACLASSES for found in metaclasses):
                return False
        kept = (SAME,) if isinstance(form, Class) else (SAME, CHANGED)
        decorators = (found for name in form.decorators for found in self.named(thing, name))
        return all(found in _PLAIN_DECORATORS.split() or _returns(found) in kept for found in decorators)

    def is_filled_by_a_helper(self, module: Module) -> bool:
        """Whether it calls or decorates with something from a file that writes into its callers' modules."""
        words = self.modules.outline(module, module.source).helpers if module.source else ()
        helpers = (it for word in words for it in self._named(module, module.source, (word,)))
        sources = {(it.module, it.path) for it in helpers if isinstance(it, Defined) and it.path != module.source}
        return any(self.modules.outline(*source).fills_others for source in sources)

    def bases(self, thing: Defined) -> list[Thing]:
        names = thing.form.bases if isinstance(thing.form, Class) else ()
        return [base for name in names for base in self.named(thing, name) if base not in PLAIN_BASES]

    def _once(self, key: Hashable, find: Callable[[], list[Thing]], circular: list[Thing] | None = None) -> list[Thing]:
        if key in self._known:
            return self._known[key]
        if key in self._active or len(self._active) > _DEEPEST:
            self._circles += 1
            return (circular or []) if key in self._active else [UNKNOWN]
        circles = self._circles
        self._active.append(key)
        try:
            found = find()
        finally:
            self._active.pop()
        if circles == self._circles or not self._active:  # part of a circle is no whole answer
            self._known[key] = found
        return found

    def _makes_modules(self, module: Module) -> bool:
        above = self.modules.find(module.name.rpartition(".")[0]) if "." in module.name else None
        outline = module.source and self.modules.outline(module, module.source)
        return bool(outline and outline.makes_modules) or bool(above and self._makes_modules(above))

    def _in_module(self, module: Module, name: str) -> list[Thing]:
        """The source decides. Stubs can only vouch for a name, unless there is no source to read."""

        def in_stub() -> list[Thing]:
            return self._in_file(module, module.stub, name) if module.stub else [UNKNOWN]

        if module.source:
            found = self._in_file(module, module.source, name)
            if not found and module.stub:
                return [UNKNOWN] * bool(in_stub())
            return [] if found and all(it == _NOT_IN_BINARY for it in found) and not in_stub() else found
        if not module.binary:
            return [UNKNOWN]
        if module.stub and (found := in_stub()):
            return found
        return [UNKNOWN] if is_spelt_in(module.binary, name) else [] if module.stub else [_NOT_IN_BINARY]

    def _in_file(self, module: Module, path: str, name: str) -> list[Thing]:
        outline = self.modules.outline(module, path)
        found = [it for binding in outline.names.get(name, ()) for it in self._bound(module, path, binding)]
        starred = [it for star in outline.stars for it in self._starred(star, name)]
        if sure := found + [it for it in starred if it not in (UNKNOWN, _NOT_IN_BINARY)]:
            return sure
        if name in outline.names:
            return [OPAQUE]
        asked = [it for binding in outline.forwards for it in self._bound(module, path, binding)]
        if any(self.step(it, name) for it in asked):
            return [UNKNOWN]
        is_doubted = outline.is_open or name in outline.perhaps or (outline.makes_modules and bool(module.folder))
        return [UNKNOWN] if is_doubted and (outline.is_open or not starred) else starred

    def _starred(self, star: str, name: str) -> list[Thing]:
        module = None if star.partition(".")[0] in stdlib.ALWAYS else self.modules.find(star)
        if module is None:
            return [UNKNOWN]
        outline: Outline | None = self.modules.outline(module, module.source) if module.source else None
        if outline and not outline.is_open:
            if outline.exported is not None and name not in outline.exported + list(outline.perhaps):
                return []
            if name.startswith("_") and not outline.has_all:
                return []
        return self.step(module, name)

    def _bound(self, module: Module, path: str, binding: tuple[Any, ...]) -> list[Thing]:
        kind, *fields = binding
        if kind in (FUNCTION, CLASS):
            return [Defined(module, path, Function(*fields) if kind == FUNCTION else Class(*fields))]
        if kind == IMPORTED:
            found = self.follow(self.module(fields[0]), fields[1])
        else:
            found = self._named(module, path, fields[0]) if kind == ALIAS else []
        return [OPAQUE if it in (UNKNOWN, _NOT_IN_BINARY) else it for it in found] or [OPAQUE]

    def _named(self, module: Module, path: str, dotted: Dotted) -> list[Thing]:
        if not dotted:
            return [UNKNOWN]
        first, *rest = dotted
        if first not in self.modules.outline(module, path).names and hasattr(builtins, first):
            return self.follow([f"builtins.{first}"], tuple(rest))
        found = self._once((path, first), lambda: self._in_file(module, path, first), [UNKNOWN])
        return self.follow(found, tuple(rest)) or [UNKNOWN]

    def _in_class(self, thing: Defined, name: str) -> list[Thing]:
        form = thing.form
        assert isinstance(form, Class)
        own = [it for binding in form.names.get(name, ()) for it in self._bound(thing.module, thing.path, binding)]
        if not self.is_plain(thing) or form.is_open or name.startswith("_"):
            return [OPAQUE if own else UNKNOWN]
        found: list[Thing] = []
        for base in self.bases(thing):
            found += self._inherited(base, name)
        if own:
            return [OPAQUE] if is_rewritten(self, thing) else own
        is_in_binary = thing.path.endswith(".pyi")  # whose stubs may also leave out a base class
        return found or [UNKNOWN] * (name in dir(type) or name == "register" or is_in_binary)

    def _inherited(self, base: Thing, name: str) -> list[Thing]:
        if isinstance(base, Defined) and isinstance(base.form, Class):
            return [UNKNOWN] if "__init_subclass__" in base.form.names else self.step(base, name)
        if base in _ENUMS:
            return [UNKNOWN] * (name in ("name", "value", *dir(int), *dir(str)))
        if isinstance(base, str) and base.startswith("builtins."):
            return [UNKNOWN] * (name in dir(getattr(builtins, base[9:], None)) or name == "add_note")
        return [UNKNOWN]


def is_rewritten(lookup: Lookup, thing: Defined, depth: int = 0) -> bool:
    """Whether something that a class inherits may replace the methods in its body."""
    for base in lookup.bases(thing):
        if isinstance(base, str) and not base.startswith("<"):
            continue
        if not isinstance(base, Defined) or not isinstance(base.form, Class) or depth > _DEEPEST // 4:
            return True
        if "__init_subclass__" in base.form.names or not lookup.is_plain(base) or is_rewritten(lookup, base, depth + 1):
            return True
    return False


def _may_be_set_from_c(name: str) -> bool:
    """By the interpreter, by Cython, or as an extension's capsule."""
    return (name.startswith("__") and name != "__version__") or name.endswith(("CAPI", "C_API"))


def _returns(decorator: Thing) -> str:
    form = decorator.form if isinstance(decorator, Defined) else None
    if isinstance(form, Class):
        return next((Function(*it[1:]).returns for it in form.names.get("__call__", ()) if it[0] == FUNCTION), "")
    return form.returns if form else ""


def is_spelt_in(binary: str, name: str) -> bool:
    """Stubs often leave names out. A binary that gives one nearly always holds its letters."""
    import mmap

    try:
        with open(binary, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return len(content) > 200 * files.MB or content.find(name.encode()) >= 0
    except (OSError, ValueError):
        return True
