"""A package's class with all its ancestors, and how far their source tells what an instance has."""

from __future__ import annotations

import re

from apiproof.calls import quirks
from apiproof.calls.python import definitions
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import DefinedClass, Function, StandardName
from apiproof.calls.ty.fillers import COMPUTED_NAME, SIGNS

_MOST_ANCESTORS = 100
_ATTRIBUTE_HOOKS = ("__getattr__", "__getattribute__")
# These copy attributes that an instance had already, or pass on the caller's own assignment.
_METHODS_THAT_ADD_NOTHING = r"__(?:[gs]etstate|setattr|delattr|(?:deep)?copy|reduce(?:_ex)?)__|_?(?:copy|clone)"
_SIGNS_OF_COMPUTED_NAMES = (*SIGNS, "__class__")  # each match of the pattern below has one
_SETS_COMPUTED_NAMES = (
    rf"""\bsetattr\(\s*\w+,{COMPUTED_NAME}|__setattr__\(\s*(?:self,\s*)?(?![\s'"]|self,)"""
    r"""|(?:__dict__|\bvars\(\w+\))(?:\.update|\.setdefault|\[[^'"\]][^\]]*\]\s*=(?!=)|\s*\|?=(?!=))|\.__class__ = """
)
_FALLBACKS = "|".join([r"(?:super\(\)|object|self)\.__getattribute__", *quirks.GETATTR_FALLBACKS])
_RETURNS_A_VALUE = rf"(?m)^\s*return (?!(?:{_FALLBACKS})\()"
_ALLOWS_EXTRA_FIELDS = r"""(?m)\ballow\b|model_config\b[^=\n]*= *(?:[\w.]+\s*$|.*\*\*|.*\|)"""


class Lineage:
    def __init__(self) -> None:
        self.classes: list[DefinedClass] = []
        self.names: list[str] = []  # of those classes
        self.texts: list[str] = []  # of their definitions
        self.hook_texts: list[str] = []  # of their `__getattr__` methods
        self.has_any_name = False  # a `__getattr__` may give anything
        self.has_any_data = False  # an instance may have attributes of any name, but they are not methods
        self.is_generated = False  # a decorator, a metaclass or other code may add members
        self.copies_members = False  # a method sets attributes by computed names
        self.is_compiled = False  # part of it is in a binary
        self.may_make_subclasses = False  # calling the class may give an instance of another

    def mentions(self, name: str) -> bool:
        """As a member of one of the classes, or as an attribute that their code uses."""
        if any(name in cls.definition.names for cls in self.classes):
            return True
        as_attribute = rf"""\b(?:self|cls)\.{name}\b|(?:__dict__\[|setattr\(\w+, |__setattr__\(.*)['"]{name}['"]"""
        return any(name in text and re.search(as_attribute, text) for text in self.texts)

    def says_removed(self, name: str) -> bool:
        """Whether a `__getattr__` that only raises knows the name, which it then does to explain its absence."""
        return not self.has_any_name and any(f'"{name}"' in text for text in self.hook_texts)

    def replaces(self, method: str) -> bool:
        """Whether an instance may be given something else under the method's name."""
        assignment = re.compile(rf"""\.{method}\s*(?::[^=\n]+)?=(?!=)|setattr\(\w+, ['"]{method}['"]""")
        return any(assignment.search(text) for text in self.texts)

    def members(self) -> set[str]:
        members: set[str] = set()
        for cls in self.classes:
            members.update(cls.definition.names)
        for text in self.texts:
            members.update(re.findall(r"\bself\.(\w+)\s*(?::[^=\n]+)?=(?!=)", text))
        return members


def lineage_of(lookup: Lookup, classes: list[DefinedClass]) -> Lineage:
    lineage = Lineage()
    pending = list(classes)
    while pending and len(lineage.classes) < _MOST_ANCESTORS:
        cls = pending.pop(0)
        if any(_is_same(cls, known) for known in lineage.classes):
            continue
        _add(lookup, cls, lineage)
        for base in definitions.bases_of(lookup, cls):
            if isinstance(base, DefinedClass):
                pending.append(base)
            elif not isinstance(base, StandardName):
                lineage.is_compiled = lineage.is_generated = True
    if pending:
        lineage.has_any_name = True
    _apply_quirks(lineage)
    return lineage


def may_allow_extra_fields(text: str) -> bool:
    """Whether the text of a pydantic model may keep the fields that it does not declare."""
    return bool(re.search(_ALLOWS_EXTRA_FIELDS, text))


def sets_computed_names(text: str) -> bool:
    return any(sign in text for sign in _SIGNS_OF_COMPUTED_NAMES) and bool(re.search(_SETS_COMPUTED_NAMES, text))


def _add(lookup: Lookup, cls: DefinedClass, lineage: Lineage) -> None:
    definition = cls.definition
    lines = lookup.modules.read(cls.file.path).decode(errors="replace").replace("\r\n", "\n").split("\n")
    header = re.match(r"\s*class (\w+)", lines[definition.line - 1])
    lineage.classes.append(cls)
    lineage.names.append(header[1] if header else "")
    lineage.texts.append("\n".join(lines[definition.line - 1 : definition.end_line]))
    if _dotted(cls, lineage.names[-1]) in quirks.CLASSES_WITH_DECLARED_FIELDS:
        return
    if cls.file.is_stub:
        lineage.is_compiled = True
    is_protocol = any(base and base[-1] == "Protocol" for base in definition.bases)
    if is_protocol or definition.is_open or "__init_subclass__" in definition.names:
        lineage.is_generated = True
    has_only_typing_marks = cls.file.is_stub and not definition.metaclasses
    if not has_only_typing_marks and not definitions.is_plain_class(lookup, cls):
        lineage.is_generated = True
        lineage.may_make_subclasses |= bool(definition.metaclasses)
    for name in definition.names:
        _add_member(name, cls, lines, lineage)


def _add_member(name: str, cls: DefinedClass, lines: list[str], lineage: Lineage) -> None:
    if name == "__new__":
        lineage.may_make_subclasses = True
    for binding in cls.definition.names[name]:
        if not isinstance(binding, Function):
            continue
        text = "\n".join(lines[binding.line - 1 : binding.end_line])
        if name in _ATTRIBUTE_HOOKS:
            # One that only raises, to say that a name was removed, gives nothing.
            lineage.has_any_name |= cls.file.is_stub or bool(re.search(_RETURNS_A_VALUE, text))
            lineage.hook_texts.append(text)
        elif sets_computed_names(text) and not re.fullmatch(_METHODS_THAT_ADD_NOTHING, name):
            lineage.has_any_data = True
            lineage.copies_members = True
            lineage.may_make_subclasses |= "__class__ = " in text
    if name in _ATTRIBUTE_HOOKS and not any(isinstance(binding, Function) for binding in cls.definition.names[name]):
        lineage.has_any_name = True  # such as `__getattr__ = dict.get`


def _apply_quirks(lineage: Lineage) -> None:
    dotted_names = [_dotted(cls, name) for cls, name in zip(lineage.classes, lineage.names, strict=True)]
    has_declared_fields = any(dotted in quirks.CLASSES_WITH_DECLARED_FIELDS for dotted in dotted_names)
    lineage.is_generated |= lineage.copies_members and not has_declared_fields
    if has_declared_fields:
        for dotted, text in zip(dotted_names, lineage.texts, strict=True):
            if dotted not in quirks.CLASSES_WITH_DECLARED_FIELDS and may_allow_extra_fields(text):
                lineage.has_any_data = True
    paths = tuple(f"/{name}" for name in quirks.FILES_WHERE_GETATTR_GIVES_ONLY_DATA)
    with_hooks = [cls for cls in lineage.classes if any(hook in cls.definition.names for hook in _ATTRIBUTE_HOOKS)]
    if with_hooks and all(cls.file.path.endswith(paths) for cls in with_hooks):
        lineage.has_any_name = False
        lineage.has_any_data = True
        package = with_hooks[0].file.module.name.partition(".")[0]
        if all(cls.file.module.name.partition(".")[0] == package for cls in lineage.classes):
            lineage.is_generated = lineage.is_compiled = False


def _dotted(cls: DefinedClass, name: str) -> str:
    return f"{cls.file.module.name}.{name}"


def _is_same(one: DefinedClass, other: DefinedClass) -> bool:
    return (one.file.path, one.definition.line) == (other.file.path, other.definition.line)
