"""Method calls that ty lets pass, and that are still worth a closer look.

ty accepts any keyword for `**kwargs` or behind an untyped decorator, and does not know that a method which warns is
deprecated. A glance at the text of each definition clears nearly all calls, with no parsing.
"""

from __future__ import annotations

import os
import re
from functools import lru_cache

from apiproof.calls.ty.server import Place, TyServer
from apiproof.support import files
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.problem import Job

_METHOD_CALL = r"\.([^\W\d_]\w*)\((?=((?:[^()]|\([^()]*\)){0,400}))"  # the name, and the start of its arguments
_KEYWORD = r"(?:^|,)\s*(\w+) ?=[^=]"
_BRACKETED = r"\([^()]*\)"
_SIGNS_OF_A_DEPRECATION = ("deprecat", "Deprecat", "FutureWarning", "RemovedIn")
_MOST_DECORATOR_LINES = 12
_MOST_BODY_LINES = 400


class Suspect(Struct):
    place: Place  # of the method's name
    definition: Place
    may_be_deprecated: bool
    odd_keywords: tuple[str, ...]  # those of the call that the signature does not spell


class MethodCall(Struct):
    """Calls that are written alike. Only the first is looked up, since nearly always they call the same method."""

    receiver: str  # the variable or attribute before the dot; empty after a bracket
    method: str
    keywords: frozenset[str]


class Suspects:
    """Those of one file. Making this sends the questions to ty, and `collect` waits for the answers."""

    def __init__(self, job: Job, path: str, server: TyServer) -> None:
        self._job = job
        self._server = server
        self._places = _method_calls(job, path)
        self._request_ids = {call: server.request_definitions(places[0]) for call, places in self._places.items()}

    def collect(self, sites: list[str]) -> list[Suspect]:
        suspects = []
        for call, request_id in self._request_ids.items():
            definitions = self._server.places(request_id)
            if not definitions or not _is_installed(definitions[-1].path, sites):
                continue
            definition = definitions[-1]  # the last of the overloads is the one that runs
            header, body = _text_of(definition)
            may_be_deprecated = self._job.wants_deprecations and _mentions_a_deprecation(header + body)
            odd_keywords = tuple(sorted(call.keywords - set(re.findall(r"\w+", header))))
            if may_be_deprecated or odd_keywords:
                suspects += [
                    Suspect(place, definition, may_be_deprecated, odd_keywords) for place in self._places[call]
                ]
        return suspects


def _method_calls(job: Job, path: str) -> dict[MethodCall, list[Place]]:
    """One in a string or a comment does no harm, since ty finds no definition for it."""
    text = job.code.text
    modules = _imported_modules(job)
    calls: dict[MethodCall, list[Place]] = {}
    line, line_counted_to = 1, 0
    for match in re.finditer(_METHOD_CALL, text):
        start, arguments = match.start(1), match[2]
        line += text.count("\n", line_counted_to, start)
        line_counted_to = start
        keywords = _keywords_in(arguments)
        if not (keywords or job.wants_deprecations) or not job.covers(line, line + arguments.count("\n")):
            continue
        before = text[text.rfind("\n", 0, start) + 1 : start]
        receiver = _last_word_of(before.removesuffix("."))
        if receiver not in modules:  # reading settles a module's own functions
            place = Place(path, line, len(before.encode("utf-8", "replace")))
            calls.setdefault(MethodCall(receiver, match[1], keywords), []).append(place)
    return calls


def _imported_modules(job: Job) -> set[str]:
    modules: set[str] = set()
    for statement in job.code.imports():
        if not statement.members:
            modules.update(statement.bound)
    return modules


def _keywords_in(arguments: str) -> frozenset[str]:
    if "=" not in arguments:
        return frozenset()
    return frozenset(re.findall(_KEYWORD, re.sub(_BRACKETED, "", arguments)))


def _last_word_of(text: str) -> str:
    start = len(text)
    while start and (text[start - 1].isalnum() or text[start - 1] == "_"):
        start -= 1
    return text[start:]


def _mentions_a_deprecation(text: str) -> bool:
    return any(sign in text for sign in _SIGNS_OF_A_DEPRECATION)


def _is_installed(path: str, sites: list[str]) -> bool:
    folder = _real_folder(os.path.dirname(path))
    return any(files.is_within(folder, site) for site in sites)


@lru_cache(maxsize=1000)
def _real_folder(folder: str) -> str:
    return os.path.realpath(folder)


@lru_cache(maxsize=1000)
def _text_of(definition: Place) -> tuple[str, str]:
    """Its decorators and signature, and then its body."""
    lines = _lines_of(definition.path)
    index = definition.line - 1
    first = index
    while first > max(index - _MOST_DECORATOR_LINES, 0) and lines[first - 1].strip():
        first -= 1
    text = "\n".join(lines[index : index + _MOST_BODY_LINES])
    signature, _, rest = text.partition(":\n")
    indentation = " " * (len(signature) - len(signature.lstrip(" ")))
    body = re.split(rf"\n{indentation}[@\w]", rest, maxsplit=1)[0]
    return "\n".join([*lines[first:index], signature]), body


@lru_cache(maxsize=200)
def _lines_of(path: str) -> list[str]:
    return files.peek(path).split("\n")
