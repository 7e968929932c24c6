"""The code of a package or of the project, as texts in which a name can be looked for."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from apiproof.source.code import language_by_name, only_declares_types
from apiproof.support import files, folders
from apiproof.support.budget import Budget
from apiproof.support.errors import Undecided
from apiproof.support.rpc import ServerTooSlow
from apiproof.support.struct import Struct

_MOST_FILES = 60_000
_MOST_BYTES = 128 * files.MB
_MOST_SITES = 2000
_REACH = 200  # characters on each side of a name that say how it is used
_CLASS_REACH = 200_000
_NOT_CODE = r"test|tests|__tests__|examples?|docs?|benchmarks?|coverage"
_GENERATED_TYPES = (".nuxt", ".svelte-kit", ".astro")
_BUILD_OUTPUT = ("dist", "build", "out", "coverage", "target", "venv")
_CLASS_HEADER = re.compile(rb"\bclass\b[ \t]*((?!extends\b)[\w$]+|)([^{};\n]{0,200}(?:\n[^{};\n]{0,200})?)\{")


class TooLarge(Undecided):
    """There is more code than can be searched, so no name is known to be absent from it."""


class ClassHeader(Struct):
    name: str
    heritage: str  # what follows the name


class Site(Struct):
    """A place where code spells a name."""

    name: str
    path: str
    data: bytes
    start: int
    before: str
    after: str

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"(?:{pattern})\Z", self.before))

    def precedes(self, pattern: str) -> bool:
        return bool(re.match(pattern, self.after))

    def enclosing_class(self) -> ClassHeader | None:
        """The last class that starts before it, unless a brace at the margin has ended that."""
        start = max(self.data.rfind(b"\n}", 0, self.start), self.start - _CLASS_REACH, 0)
        headers = _CLASS_HEADER.findall(self.data, start, self.start)
        if not headers:
            return None
        name, heritage = headers[-1]
        return ClassHeader(name.decode(), heritage.decode(errors="replace"))


class Texts:
    def __init__(self, paths: list[str], budget: Budget) -> None:
        self.paths = paths
        self._budget = budget
        self._sites: dict[str, list[Site]] = {}
        self._answers: dict[tuple[str, Callable[[Site], bool]], bool] = {}

    @classmethod
    def of_text(cls, path: str, text: str, budget: Budget) -> Texts:
        texts = cls([path], budget)
        texts.contents = {path: text.encode(errors="replace")}
        return texts

    @cached_property
    def contents(self) -> dict[str, bytes]:
        contents = {}
        room = _MOST_BYTES
        for path in self.paths:
            _require_time(self._budget)
            try:
                contents[path] = files.read_bytes(path, room) or b""
            except Undecided:
                raise TooLarge(path) from None
            room -= len(contents[path])
        return contents

    def sites(self, name: str) -> list[Site]:
        """All but those in comments."""
        if name not in self._sites:
            self._sites[name] = list(self.each_site(name))
        return self._sites[name]

    def has(self, name: str, is_use: Callable[[Site], bool]) -> bool:
        """The answer is kept, since a whole project asks the same many times. So `is_use` must be a plain function."""
        if (name, is_use) not in self._answers:
            self._answers[name, is_use] = any(map(is_use, self.each_site(name)))
        return self._answers[name, is_use]

    def each_site(self, name: str) -> Iterator[Site]:
        word = name.encode()
        pattern = re.compile(re.escape(word) + rb"(?![\w$])(?<![\w$]" + re.escape(word) + rb")")
        count = 0
        for path, data in self.contents.items():
            _require_time(self._budget)
            if word not in data:
                continue
            for match in pattern.finditer(data):
                count += 1
                if count > _MOST_SITES:
                    raise TooLarge(path)
                before = data[max(match.start() - _REACH, 0) : match.start()].decode(errors="replace")
                if not _ends_in_comment(before):
                    after = data[match.end() : match.end() + _REACH].decode(errors="replace")
                    yield Site(name, path, data, match.start(), before, after)


def package_files(folder: str, budget: Budget) -> tuple[list[str], list[str]]:
    """The JavaScript, and the typings."""
    scripts, typings = [], []
    for path in _walk(folder, _NOT_CODE, budget):
        if only_declares_types(path):
            typings.append(path)
        elif path.endswith((".js", ".cjs", ".mjs", ".jsx")) and not _is_second_copy(path):
            scripts.append(path)
    return scripts, typings


def project_files(root: str, budget: Budget) -> list[str]:
    hidden = rf"(?!{'|'.join(map(re.escape, _GENERATED_TYPES))})\..*"
    paths = _walk(root, "|".join([hidden, *_BUILD_OUTPUT]), budget)
    return [path for path in paths if language_by_name(path) not in (None, "python", "notebook")]


def _is_second_copy(path: str) -> bool:
    return path.endswith(".min.js") and os.path.exists(path.removesuffix(".min.js") + ".js")


def _walk(top: str, skipped_at_top: str, budget: Budget) -> list[str]:
    paths = []
    for folder, subfolders, names in os.walk(top):
        _require_time(budget)
        subfolders[:] = [name for name in subfolders if name not in folders.NEVER_SOURCE and name != "codemods"]
        if "package.json" in names or folder == top:
            subfolders[:] = [name for name in subfolders if not re.fullmatch(skipped_at_top, name)]
        paths += [f"{folder}/{name}" for name in names]
        if len(paths) > _MOST_FILES:
            raise TooLarge(top)
    return paths


def _ends_in_comment(text: str) -> bool:
    """Only a whole line of comment counts. Taking a comment for code costs a finding, but never makes a false one."""
    _, newline, line = text.rpartition("\n")
    is_whole_line = bool(newline) or len(text) < _REACH
    return is_whole_line and line.lstrip().startswith(("//", "* ", "/*")) and "*/" not in line


def _require_time(budget: Budget) -> None:
    if not budget.allows(0):
        raise ServerTooSlow("did not finish in time")
