"""The text of a package or of the project, searched for what no one class's source can tell.

Does other code set an attribute on its instances? Does a subclass have it? Patterns answer that without parsing, and in
doubt they say yes.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property

from apiproof.calls.python.modules import OutOfTime
from apiproof.calls.ty.fillers import SIGNS, fillers_in
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.struct import Struct

_NOT_THE_LIBRARY = ("__pycache__", "tests", "_vendor", "vendor")
_LARGEST_FILE = 8 * files.MB
_CLASS = r"class (\w+)\s*(?:\[[^\n]*?\]\s*(?=[(:]))?(?:\(((?:[^()]|\([^()]*\)){0,2000})\))?\s*:"
_TYPE_ARGUMENTS = r"\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]"
_RENAMING = r"(?m)\b([A-Z_]\w*) as ([A-Z_]\w*)|^([A-Z_]\w*) = (?:\w+\.)*([A-Z_]\w*)$"


class Base(Struct):
    written: str  # such as `models.Model`, or an alias
    name: str  # that the class has where it is defined


class ClassText(Struct):
    path: str
    name: str
    bases: tuple[Base, ...]
    start: int  # in the file's text
    indentation: int

    def __hash__(self) -> int:
        """By its place alone, since a family hashes thousands of these."""
        return hash((self.path, self.start))


class Codebase:
    def __init__(self, paths: list[str], budget: Budget, unsaved: dict[str, str] | None = None) -> None:
        """`paths` are files and folders. `unsaved` holds the texts to use in place of those on disk."""
        self._paths = paths
        self._budget = budget
        self._unsaved = unsaved or {}

    @cached_property
    def texts(self) -> dict[str, str]:
        texts = {}
        for path in self._files():
            if not self._budget.remaining():
                raise OutOfTime
            if path.endswith(".py"):
                texts[path] = files.peek(path, _LARGEST_FILE)
        return texts | self._unsaved

    @cached_property
    def binaries(self) -> list[str]:
        return [path for path in self._files() if path.endswith((".so", ".pyd"))]

    def mentioning(self, name: str) -> dict[str, str]:
        return {path: text for path, text in self.texts.items() if name in text}

    @cached_property
    def classes(self) -> list[ClassText]:
        classes = []
        for path, text in self.texts.items():
            if not self._budget.remaining():
                raise OutOfTime
            classes += _classes_in(path, text)
        return classes

    @cached_property
    def fillers(self) -> set[str]:
        """The names of the functions that set attributes by computed names on what they are given."""
        names = set()
        for text in self.texts.values():
            if any(sign in text for sign in SIGNS):
                names |= fillers_in(text)
        return names

    def body_of(self, cls: ClassText) -> str:
        text = self.texts[cls.path]
        end = re.compile(rf"\n {{0,{cls.indentation}}}(?:class |def |async def |@)").search(text, cls.start)
        return text[cls.start : end.start() if end else len(text)]

    def _files(self) -> Iterator[str]:
        for path in self._paths:
            if path.endswith(".py") or not os.path.isdir(path):
                yield path
                continue
            for folder, folders, names in os.walk(path):
                folders[:] = [name for name in folders if name not in _NOT_THE_LIBRARY]
                yield from (f"{folder}/{name}" for name in names)


def _classes_in(path: str, text: str) -> list[ClassText]:
    classes = []
    old_names: dict[str, str] | None = None
    for match in re.finditer(_CLASS, text):
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        if before.strip():
            continue
        bases = []
        for written in re.findall(r"[\w.]+", re.sub(_TYPE_ARGUMENTS, "", match[2] or "")):
            old_names = _old_names(text) if old_names is None else old_names
            bases.append(Base(written, written.rpartition(".")[2]))
            if written in old_names:
                bases.append(Base(written, old_names[written]))
        classes.append(ClassText(path, match[1], tuple(bases), match.start(), len(before)))
    return classes


def _old_names(text: str) -> dict[str, str]:
    """After `import Base as _Base` or `_Base = Base`, a class that extends `_Base` extends `Base`."""
    old_names = {}
    for imported, alias, variable, value in re.findall(_RENAMING, text):
        old_names[alias or variable] = imported or value
    return old_names
