"""Finds a class's subclasses in the text of several codebases. Where a base is in doubt, it may be any of its name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from apiproof.calls.ty.codebase import Base, ClassText, Codebase


class Family:
    def __init__(self, codebases: list[Codebase]) -> None:
        self._codebase_of: dict[ClassText, Codebase] = {}
        self._by_name: dict[str, list[ClassText]] = {}
        self._by_base_name: dict[str, list[ClassText]] = {}
        self._bases: dict[ClassText, list[ClassText]] = {}
        for codebase in codebases:
            for cls in codebase.classes:
                self._codebase_of[cls] = codebase
                self._by_name.setdefault(cls.name, []).append(cls)
                for base in cls.bases:
                    self._by_base_name.setdefault(base.name, []).append(cls)

    def stand_ins_for(self, name: str, path: str, marker: str | None) -> list[ClassText]:
        """The classes that a value may have when it is declared as the class in that file, and what they inherit.

        Those are its subclasses, and the classes that packages pass off as it: one beside it whose name ends alike,
        such as a `BivarColormap` for a `Colormap`, and any whose text has the marker.
        """
        real_path = os.path.realpath(path)
        roots = [cls for cls in self._by_name.get(name, []) if os.path.realpath(cls.path) == real_path]
        children = self._children_of(roots[0]) if roots else self._by_base_name.get(name, [])
        lookalikes = self._lookalikes(roots[0]) if roots else []
        descendants = self._closure([*children, *lookalikes, *self._marked(marker)], self._children_of)
        already_known = self._closure(roots, self._bases_of)
        return [cls for cls in self._closure(list(descendants), self._bases_of) if cls not in already_known]

    def body_of(self, cls: ClassText) -> str:
        return self._codebase_of[cls].body_of(cls)

    def _lookalikes(self, original: ClassText) -> list[ClassText]:
        """An `AsyncClient` is never passed off as a `Client`, since all its uses are written differently."""
        last_word = re.findall(r"[A-Z]?[^A-Z]*", original.name)[-2]  # the last match is empty
        lookalikes = []
        for cls in self._codebase_of[original].classes:
            is_alike = cls.name.endswith(last_word) and ("Async" in cls.name) == ("Async" in original.name)
            if is_alike and cls.path == original.path and cls != original:
                lookalikes.append(cls)
        return lookalikes

    def _marked(self, marker: str | None) -> list[ClassText]:
        if marker is None:
            return []
        marked = []
        for codebase in dict.fromkeys(self._codebase_of.values()):
            paths = {path for path, text in codebase.texts.items() if re.search(marker, text)}
            for cls in codebase.classes:
                if cls.path in paths and re.search(marker, codebase.body_of(cls)):
                    marked.append(cls)
        return marked

    def _closure(self, start: list[ClassText], step: Callable[[ClassText], list[ClassText]]) -> dict[ClassText, None]:
        reached = dict.fromkeys(start)
        pending = list(start)
        while pending:
            for cls in step(pending.pop()):
                if cls not in reached:
                    reached[cls] = None
                    pending.append(cls)
        return reached

    def _children_of(self, parent: ClassText) -> list[ClassText]:
        return [cls for cls in self._by_base_name.get(parent.name, []) if parent in self._bases_of(cls)]

    def _bases_of(self, cls: ClassText) -> list[ClassText]:
        if cls not in self._bases:
            self._bases[cls] = []
            for base in cls.bases:
                self._bases[cls] += self._meanings(base, cls)
        return self._bases[cls]

    def _meanings(self, base: Base, user: ClassText) -> list[ClassText]:
        """Many packages have a `Client` or a `Response`. The file's own imports say whose is meant."""
        namesakes = [cls for cls in self._by_name.get(base.name, []) if cls != user]
        in_same_file = [cls for cls in namesakes if cls.path == user.path]
        if len(namesakes) < 2 or (in_same_file and base.written == base.name):
            return in_same_file or namesakes
        first_word, _, _ = base.written.partition(".")
        module = _module_that_gives(first_word, self._codebase_of[user].texts[user.path])
        # A module with no class of that name may still pass one on, as FastAPI does with Starlette's.
        for place in _places_of(module, user.path) if module else []:
            if there := [cls for cls in namesakes if f"{place}/" in cls.path or cls.path.endswith(f"{place}.py")]:
                return there
        return namesakes


def _places_of(module: str, importer: str) -> list[str]:
    """The module's path, or the end of it, and then those of the packages around it."""
    name = module.lstrip(".")
    start = ""
    if name != module:
        start = importer
        for _ in range(len(module) - len(name)):
            start = os.path.dirname(start)
    words = name.split(".") if name else []
    places = ["/".join([start, *words[:length]]) for length in range(len(words), 0, -1)]
    while start and os.path.isfile(f"{start}/__init__.py"):
        places.append(start)
        start = os.path.dirname(start)
    return places


def _module_that_gives(name: str, text: str) -> str | None:
    """The module that the file imports the name from, or as."""
    word = re.escape(name)
    for match in re.finditer(r"from ([\w.]+) import (\([^)]*\)|.*)", text):
        if re.search(rf"\b{word}\b", match[2]):
            return match[1]
    plain = re.search(rf"import (?:({word})\b|([\w.]+) as {word}\b)", text)
    return (plain[1] or plain[2]) if plain else None
