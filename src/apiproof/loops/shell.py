"""A shell action with its values in variables. The script only names them, so no value is read as part of it."""

from __future__ import annotations

import re

from apiproof.loops import template
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKEN = r"""(?s)\\.|\$\(|\$'|<<<|<<-?[ \t]*(['"\\]?)([A-Za-z_][\w.-]*)['"]?|(?<![^\s;&|(])#[^\n]*|['"()`\n]"""
# This is one word whether it stands bare, in double quotes or in a heredoc.
_WORD = '${NAME+"$NAME"}'
_FORMS = {"": _WORD, "'": f"'{_WORD}'", "$'": f"'{_WORD}$'"}
_QUOTED_HEREDOC = "<<"
# Wherever bash does arithmetic or takes a variable's name, it runs the command in a value such as `x[$(command)]`.
_EVALUATES = r"\(\(|\$\[|\[\[|\w\[|\$\{[^}]*:[^-=+?]|\$\{!|\b(?:let|declare|typeset|local|readonly|read|unset)\b| -v "
_SUBSCRIPT = r"(?s)\w\[.*(?:[$<>]\(|`|\$\{)"


def script(action: str, scope: dict[str, Any]) -> tuple[str, dict[str, str]]:
    variables: dict[str, str] = {}

    def show(text: str, place: int) -> str:
        name = f"APIPROOF_VALUE_{len(variables)}"
        variables[name] = text
        return _FORMS[_checked(action, place)].replace("NAME", name)

    filled = template.fill(action, scope, show)
    if re.search(_EVALUATES, filled) and _has_subscript("".join(variables.values())):
        raise Undecided("a value has a form like x[$(…)], which this action's arithmetic or arrays could run as code")
    return filled, variables


def _has_subscript(text: str) -> bool:
    start = re.search(r"\w\[", text)
    return bool(start and re.match(_SUBSCRIPT, text[start.start() :]))


def check(action: str) -> None:
    for match in re.finditer(template.PLACEHOLDER, action):
        if not match[1]:
            _checked(action, match.start())


def _checked(action: str, place: int) -> str:
    quoting = _quoting(action, place)
    if quoting == _QUOTED_HEREDOC:
        raise Undecided("has a value in a heredoc with a quoted marker, where nothing is filled in")
    return quoting


def _quoting(action: str, end: int) -> str:
    """Which quotes that keep a variable from being read are open at the place. A wrong answer cannot run a value."""
    stack: list[str] = []
    heredoc, place = None, 0
    while match := re.compile(_TOKEN).search(action, place, end):
        token, top, place = match[0], stack[-1] if stack else "", match.end()
        if top == "$'" and token[0] == "\\":
            continue
        if top in ("'", "$'") or (top == '"' and token[0] in "#<"):
            place = match.start() + 1
            stack = stack[:-1] if token == "'" else stack
        elif token == top != "(" or (token, top) == (")", "("):
            stack.pop()
        elif token in ("$(", "`") or (top != '"' and token in ("'", "$'", '"', "(")):
            stack.append("(" if token == "$(" else token)
        elif match[2] and re.compile(rf"(?m)^\t*{re.escape(match[2])}$").search(action, place):
            heredoc = match
        elif token == "\n" and heredoc and top != '"':
            closing = re.compile(rf"(?m)^\t*{re.escape(heredoc[2])}$").search(action, place, end)
            if closing is None:
                return _QUOTED_HEREDOC if heredoc[1] else ""
            heredoc, place = None, closing.end()
    return stack[-1] if stack and stack[-1] in _FORMS else ""
