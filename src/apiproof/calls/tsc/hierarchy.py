"""Which of a package's types declare a member, and which inherit from which, by the text of all its typings.

The compiler knows only the files that the program imports, and a subclass may be in any other.
"""

from __future__ import annotations

import re
from functools import cached_property

from apiproof.calls.tsc.texts import Site, Texts

_HEADER = re.compile(rb"\b(?:class|interface|type)\s+([\w$]+)((?:[^{};]|\{\s*\})*)")
_BASE = re.compile(r"(?:\bextends|\bimplements|[,&=])\s*(?:[\w$]+\.)*([\w$]+)")
_TYPE_ARGUMENTS = re.compile(r"<(?:[^<>]|=>)*(?<!=)>")
_RENAMED = re.compile(r"[$_]\d+$")  # a bundler's second `Node` is `Node$1`
_DECLARATION_START = re.compile(rb"\n[ \t]*(?:(?:export|declare|default|abstract) )*(?=class|interface|type\s)")
_MEMBER_START = r"(?:[\n{;,]|\*/)\s*(?:(?:readonly|get|set|static|public|protected|private|abstract)\s+)*['\"]?"


class Hierarchy:
    def __init__(self, typings: list[Texts]) -> None:
        self._typings = typings

    def owners(self, member: str) -> set[str]:
        """The types in whose text the member is declared."""
        owners = set()
        for texts in self._typings:
            for site in texts.sites(member):
                if site.follows(_MEMBER_START) and site.precedes(r"['\"]?\??\s*[:(<;]"):
                    owners.add(_owner(site))
        return owners

    def relatives(self, names: list[str]) -> set[str]:
        """All the types that a value of one of these may also be: their descendants, and the ancestors of those."""
        heirs: dict[str, set[str]] = {}
        for name, bases in self._bases.items():
            for base in bases:
                heirs.setdefault(base, set()).add(name)
        descendants = _reachable({plain_name(name) for name in names}, heirs)
        return _reachable(descendants, self._bases)

    @cached_property
    def _bases(self) -> dict[str, set[str]]:
        bases: dict[str, set[str]] = {}
        for texts in self._typings:
            for data in texts.contents.values():
                for start in _DECLARATION_START.finditer(b"\n" + data):
                    if header := _HEADER.match(data, start.end() - 1):
                        name = plain_name(header[1].decode())
                        bases.setdefault(name, set()).update(_bases_in(header[2].decode(errors="replace")))
        return bases


def plain_name(name: str) -> str:
    return _RENAMED.sub("", name)


def _bases_in(header: str) -> list[str]:
    count = 1
    while count:
        header, count = _TYPE_ARGUMENTS.subn("", header)
    return [plain_name(name) for name in _BASE.findall(header)]


def _owner(site: Site) -> str:
    starts = list(_DECLARATION_START.finditer(b"\n" + site.data[: site.start]))
    header = _HEADER.match(site.data, starts[-1].end() - 1) if starts else None
    return plain_name(header[1].decode()) if header else ""


def _reachable(starts: set[str], edges: dict[str, set[str]]) -> set[str]:
    reached = set(starts)
    waiting = list(starts)
    while waiting:
        new = edges.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
