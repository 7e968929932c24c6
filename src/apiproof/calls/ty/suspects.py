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
_SIGN_OF_A_DEPRECATION = r"(?i)deprecat|FutureWarning|RemovedIn"
_MOST_DECORATOR_LINES = 12
_MOST_BODY_LINES = 400


class Suspect(Struct):
    place: Place  # of the method's name
    definition: Place
    may_be_deprecated: bool
    odd_keywords: tuple[str, ...]  # those of the call that the signature does not spell


def suspect_calls(job: Job, path: str, server: TyServer, sites: list[str]) -> list[Suspect]:
    calls = _method_calls(job, path)
    suspects = []
    for (place, keywords), definitions in zip(calls.items(), server.definitions_of_each(list(calls)), strict=True):
        if not definitions or not _is_installed(definitions[-1].path, sites):
            continue
        header, body = _text_of(definitions[-1])  # the last of the overloads is the one that runs
        may_be_deprecated = job.wants_deprecations and bool(re.search(_SIGN_OF_A_DEPRECATION, header + body))
        odd_keywords = tuple(sorted(keywords - set(re.findall(r"\w+", header))))
        if may_be_deprecated or odd_keywords:
            suspects.append(Suspect(place, definitions[-1], may_be_deprecated, odd_keywords))
    return suspects


def _method_calls(job: Job, path: str) -> dict[Place, set[str]]:
    """The keywords of each. One in a string or a comment does no harm, since ty finds no definition for it."""
    text = job.code.text
    calls = {}
    line, line_counted_to = 1, 0
    for match in re.finditer(_METHOD_CALL, text):
        start, arguments = match.start(1), match[2]
        if "=" not in arguments and not job.wants_deprecations:
            continue
        line += text.count("\n", line_counted_to, start)
        line_counted_to = start
        if not job.covers(line, line + arguments.count("\n")):
            continue
        keywords = set(re.findall(_KEYWORD, re.sub(_BRACKETED, "", arguments)))
        if keywords or job.wants_deprecations:
            line_start = text.rfind("\n", 0, start) + 1
            column = len(text[line_start:start].encode("utf-8", "replace"))
            calls[Place(path, line, column)] = keywords
    return calls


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
