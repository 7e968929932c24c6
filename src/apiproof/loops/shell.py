"""A shell action with its values in variables. The script only names them, so no value is ever read as code."""

from __future__ import annotations

import re

from apiproof.loops import template
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKEN = r"""(?s)\\.|\$?\(\(|\$\(|<<<|<<-?[ \t]*(['"\\]?)(\w+)['"]?|\[\[|\]\]|(?<!\S)#[^\n]*|['"()`\n]"""
_FORMS = {"": '"${%s}"', '"': "${%s}", "<<": "${%s}", "'": "'\"${%s}\"'"}
_REFUSALS = {
    "<<'": "in a heredoc with a quoted marker, where nothing is filled in. Take the quotes off the marker",
    "((": "in arithmetic, where a shell would run it as code. Use [ … -lt … ] or expr",
}


def script(action: str, scope: dict[str, Any]) -> tuple[str, dict[str, str]]:
    variables: dict[str, str] = {}

    def show(text: str, place: int) -> str:
        name = f"APIPROOF_VALUE_{len(variables)}"
        variables[name] = text
        return _FORMS[_checked(action, place)] % name

    return template.fill(action, scope, show), variables


def check(action: str) -> None:
    for match in re.finditer(template.PLACEHOLDER, action):
        if not match[1]:
            _checked(action, match.start())


def _checked(action: str, place: int) -> str:
    quoting = _quoting(action, place)
    if quoting in _REFUSALS:
        raise Undecided(f"has a value {_REFUSALS[quoting]}")
    return quoting


def _quoting(action: str, end: int) -> str:
    """What the place is inside of. A wrong answer could garble a value, but not run it."""
    stack: list[str] = []
    heredoc, place = None, 0
    while match := re.compile(_TOKEN).search(action, place, end):
        token, top, place = match[0], stack[-1] if stack else "", match.end()
        if top == "'" or (top == '"' and token[0] == "#"):
            place = match.start() + 1
            stack = stack[:-1] if token == top else stack
        elif token == top or (token, top) in ((")", "("), ("]]", "[[")):
            stack.pop()
        elif top == "((" and token == ")":
            stack[-1] = "("
        elif token in ("$(", "$((", "`") or (top != '"' and token in ("'", '"', "(", "((", "[[")):
            stack.append(token.lstrip("$"))
        elif top != '"' and match[2]:
            heredoc = match
        elif token == "\n" and heredoc and top != '"':
            closing = re.compile(rf"(?m)^\t*{heredoc[2]}$").search(action, place, end)
            if closing is None:
                return "<<'" if heredoc[1] else "((" if "$((" in action[place:end].rpartition("))")[2] else "<<"
            heredoc, place = None, closing.end()
    line = action[action.rfind("\n", 0, end) + 1 :].partition("\n")[0]
    if "((" in stack or ("[[" in stack and re.search(r" -(?:eq|ne|lt|le|gt|ge|v) ", line)):
        return "(("
    return stack[-1] if stack and stack[-1] in "'\"" else ""
