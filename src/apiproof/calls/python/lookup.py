"""Follows a dotted name through imports, aliases and star imports to what it may stand for.

A name can be bound several times, in the branches of an `if` or a `try`, so every answer is a list of targets.
An empty list means that the name is surely missing. Whenever that is not sure, the list holds `UNKNOWN`.
"""

from __future__ import annotations

import builtins

from apiproof.calls.python.model import (
    Alias,
    Class,
    DefinedClass,
    DefinedFunction,
    Function,
    GetattrResult,
    Imported,
    Module,
    ModuleFile,
    StandardName,
    Unresolved,
)
from apiproof.calls.python.modules import Modules, binary_may_give
from apiproof.packages.python import stdlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import Any, TypeVar

    from apiproof.calls.python.model import Binding, Dotted, Outline, Target

    T = TypeVar("T")

OPAQUE = Unresolved.OPAQUE
UNKNOWN = Unresolved.UNKNOWN
NOT_IN_BINARY = Unresolved.NOT_IN_BINARY

_MOST_NESTED_QUESTIONS = 60
_MOST_NESTED_GETATTRS = 4
_TYPING_BACKPORT = "typing_extensions"


class Lookup:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._memo = _Memo()
        self._open_getattrs: tuple[tuple[str, str], ...] = ()  # those whose tracing this lookup serves

    # The questions that it answers.

    def import_module(self, name: str) -> list[Target]:
        """What `import name` gets."""
        if _is_standard(name) or name.partition(".")[0] == _TYPING_BACKPORT:
            return [StandardName(name.replace(_TYPING_BACKPORT, "typing"))]
        if module := self.modules.find(name):
            return [module]
        if self._may_exist_without_a_file(name):
            return [UNKNOWN]
        return []

    def attribute(self, owner: Target, name: str) -> list[Target]:
        """What `owner.name` gets."""
        if isinstance(owner, Module):
            return self._module_attribute(owner, name)
        if isinstance(owner, DefinedClass):
            from apiproof.calls.python.definitions import class_member

            question = (owner.definition.names, name)
            return self._memo.answer(question, lambda: class_member(self, owner, name), if_circular=[UNKNOWN])
        if isinstance(owner, StandardName):
            return [StandardName(f"{owner.dotted}.{name}")]
        return [UNKNOWN]

    def follow(self, targets: list[Target], names: tuple[str, ...]) -> list[Target]:
        """What a chain of attributes gets, starting from any of the targets."""
        for name in names:
            owners, targets = targets, []
            for owner in owners:
                targets += self.attribute(owner, name)
        return targets

    def resolve_name(self, file: ModuleFile, dotted: Dotted) -> list[Target]:
        """What a name that is written in the file stands for. Never empty, since the file is taken to work."""
        if not dotted:
            return [UNKNOWN]
        first, rest = dotted[0], dotted[1:]
        if first not in self.modules.outline(file).names and hasattr(builtins, first):
            return self.follow([StandardName(f"builtins.{first}")], rest)
        targets = self._memo.answer((file.path, first), lambda: self._in_file(file, first), if_circular=[UNKNOWN])
        return self.follow(targets, rest) or [UNKNOWN]

    def resolve_bindings(self, file: ModuleFile, bindings: list[Binding]) -> list[Target]:
        """What these bindings in the file lead to. A name that is bound exists, even if its value cannot be traced."""
        targets: list[Target] = []
        for binding in bindings:
            for target in self._trace(file, binding) or [UNKNOWN]:
                targets.append(OPAQUE if _is_doubtful(target) else target)
        return targets

    def deprecation_of(self, targets: list[Target]) -> str | None:
        """The package's advice, which may be empty. None unless all the targets are deprecated."""
        advice = None
        for target in targets:
            if isinstance(target, DefinedFunction | DefinedClass):
                advice = target.definition.deprecation
            elif isinstance(target, Module) and (outline := self.modules.source_outline(target)):
                advice = outline.deprecation
            else:
                return None
            if advice is None:
                return None
        return advice

    def cached(self, file: ModuleFile, question: str, work_out: Callable[[Lookup], T]) -> T:
        """An answer about the file, in plain data. It is kept while the files read for it stay the same."""
        # A new lookup, since one that remembers would not come by every file again.
        return self.modules.cached(file, question, lambda: work_out(Lookup(self.modules)))

    def _trace(self, file: ModuleFile, binding: Binding) -> list[Target]:
        if isinstance(binding, Function):
            return [DefinedFunction(file, binding)]
        if isinstance(binding, Class):
            return [DefinedClass(file, binding)]
        if isinstance(binding, Imported):
            return self.follow(self.import_module(binding.module), binding.names)
        if isinstance(binding, Alias):
            return self.resolve_name(file, binding.dotted)
        return [OPAQUE]

    # Modules that are not on disk.

    def surely_lacks_module(self, name: str) -> bool:
        """By files alone, without asking the parent for an attribute of that name."""
        parent = self.modules.parent_of(name)
        if parent is None or not parent.source or self.modules.find(name):
            return False
        return not self._may_make_modules(parent)

    def _may_exist_without_a_file(self, name: str) -> bool:
        parent_name, _, last_word = name.rpartition(".")
        if not parent_name:
            return True  # it may be found through a path or an import hook that we do not know
        parent = self.modules.find(parent_name)
        if parent is None:
            return bool(self.import_module(parent_name))
        if not parent.source or self._may_make_modules(parent):
            return True
        # The parent may give another module under this name, as `os` does with `os.path`.
        return any(isinstance(target, Module) for target in self.attribute(parent, last_word))

    def _may_make_modules(self, module: Module) -> bool:
        """Whether it, or a package above it, adds to `sys.modules` or to the import system."""
        outline = self.modules.source_outline(module)
        if outline and outline.makes_modules:
            return True
        parent = self.modules.parent_of(module.name)
        return parent is not None and self._may_make_modules(parent)

    # A name in a module.

    def _module_attribute(self, module: Module, name: str) -> list[Target]:
        # When modules import each other with `*`, coming back to the first one adds nothing.
        targets = self._memo.answer((module.name, name), lambda: self._in_module(module, name), if_circular=[])
        submodule = self.modules.find(f"{module.name}.{name}")
        if submodule:
            return [*_without_doubtful(targets), submodule]
        if not targets and _may_be_set_from_c(name):
            return [UNKNOWN]
        return targets

    def _in_module(self, module: Module, name: str) -> list[Target]:
        if module.source:
            return self._in_source(ModuleFile(module, module.source), name)
        if module.binary:
            return self._in_extension(module, module.binary, name)
        return [UNKNOWN]

    def _in_source(self, source: ModuleFile, name: str) -> list[Target]:
        """The source decides. Its stub is only asked about a name that the source seems to lack."""
        targets = self._in_file(source, name)
        seems_missing = all(target is NOT_IN_BINARY for target in targets)
        if not seems_missing or not source.module.stub:
            return targets
        if self._in_file(ModuleFile(source.module, source.module.stub), name):
            return targets or [UNKNOWN]
        return []

    def _in_extension(self, module: Module, binary: str, name: str) -> list[Target]:
        """A name is missing from compiled code only if a stub and the binary both lack it. One alone may be wrong."""
        if module.stub and (targets := self._in_file(ModuleFile(module, module.stub), name)):
            return targets
        if binary_may_give(binary, name):
            return [UNKNOWN]
        if module.stub:
            return []
        return [NOT_IN_BINARY]  # the stub of a module that imports `*` from this one may still settle it

    def _in_file(self, file: ModuleFile, name: str) -> list[Target]:
        outline = self.modules.outline(file)
        bound = self.resolve_bindings(file, outline.names[name])
        starred: list[Target] = []
        for module_name in outline.star_imports:
            starred += self._through_star_import(module_name, name)
        if targets := bound + _without_doubtful(starred):
            return targets
        if targets := self._given_lazily(file, name):
            return targets
        if starred:
            return starred
        may_be_a_made_module = outline.makes_modules and file.module.folder
        if name in outline.possible_names or may_be_a_made_module:
            return [UNKNOWN]
        return []

    def _given_lazily(self, file: ModuleFile, name: str) -> list[Target]:
        outline = self.modules.outline(file)
        result = None if outline.is_open else self.getattr_result(file, name)
        if outline.is_open or (result and result.may_give_others):
            return self.resolve_bindings(file, outline.typed_imports[name]) or [UNKNOWN]
        targets: list[Target] = []
        for module_name, names in result.places if result else ():
            targets += self.follow(self.import_module(module_name), names) or [UNKNOWN]
        return targets

    def getattr_result(self, file: ModuleFile, name: str) -> GetattrResult | None:
        """None if the file has no `__getattr__`, or if that is not what gives the name."""
        names = self.modules.outline(file).names
        if "__getattr__" not in names or name in names or self.modules.find(f"{file.module.name}.{name}"):
            return None
        question = (file.path, name)
        if file.is_stub or question in self._open_getattrs or len(self._open_getattrs) > _MOST_NESTED_GETATTRS:
            return GetattrResult(may_give_others=True)

        def trace(lookup: Lookup) -> tuple[Any, ...]:
            from apiproof.calls.python.module_getattr import trace_getattr

            lookup._open_getattrs = (*self._open_getattrs, question)
            return trace_getattr(lookup, file, name).values()

        return GetattrResult(*self.cached(file, f"getattr {name}", trace))

    def _through_star_import(self, module_name: str, name: str) -> list[Target]:
        """What `from module_name import *` gives under the name."""
        if _is_standard(module_name):
            return [UNKNOWN]
        module = self.modules.find(module_name)
        if module is None:
            return [UNKNOWN]
        outline = self.modules.source_outline(module)
        if outline and _is_hidden_from_star_import(outline, name):
            return []
        return self.attribute(module, name)


class _Memo:
    """Remembers answers, and stops a question that leads back to itself or nests too deeply."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, list[Target]] = {}
        self._open_questions: list[Hashable] = []
        self._times_cut_short = 0

    def answer(
        self, question: Hashable, work_out: Callable[[], list[Target]], if_circular: list[Target]
    ) -> list[Target]:
        if question in self._answers:
            return self._answers[question]
        if question in self._open_questions:
            self._times_cut_short += 1
            return if_circular
        if len(self._open_questions) > _MOST_NESTED_QUESTIONS:
            self._times_cut_short += 1
            return [UNKNOWN]
        cut_short_before = self._times_cut_short
        self._open_questions.append(question)
        try:
            targets = work_out()
        finally:
            self._open_questions.pop()
        # An answer from inside a circle lacks what the outer question has yet to find, so it must not be kept.
        if self._times_cut_short == cut_short_before or not self._open_questions:
            self._answers[question] = targets
        return targets


def _is_standard(module_name: str) -> bool:
    return module_name.partition(".")[0] in stdlib.ALWAYS


def _is_doubtful(target: Target) -> bool:
    return target is UNKNOWN or target is NOT_IN_BINARY


def _without_doubtful(targets: list[Target]) -> list[Target]:
    return [target for target in targets if not _is_doubtful(target)]


def _is_hidden_from_star_import(outline: Outline, name: str) -> bool:
    if outline.is_open:
        return False  # its code may add to `__all__` too
    if outline.exported is not None and name not in outline.exported and name not in outline.possible_names:
        return True
    return name.startswith("_") and not outline.has_all


def _may_be_set_from_c(name: str) -> bool:
    """By the interpreter, by Cython, or as an extension's capsule."""
    is_special = name.startswith("__") and name != "__version__"
    return is_special or name.endswith(("CAPI", "C_API"))
