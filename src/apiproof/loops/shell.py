"""A shell action with its values in variables. The script only names them, so no value is read as part of it."""

from __future__ import annotations

import re

from apiproof.loops import template
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKEN = r"""(?sx)
      \\.                   # an escaped character
    | \$\( | \$' | <<<
    | <<-?[ \t]* (?P<marker_quote>['"\\]?) (?P<marker>[A-Za-z_][\w.-]*) ['"]?   # the start of a heredoc
    | (?<![^\s;&|(])\#[^\n]*  # a comment
    | ['"()`\n]
"""
# Inside these a shell expands no variable.
_LITERAL_QUOTES = ("'", "$'")
# Wherever bash does arithmetic or takes a variable's name, it runs the command in a value such as `x[$(command)]`.
_EVALUATES = r"\(\(|\$\[|\[\[|\w\[|\$\{[^}]*:[^-=+?]|\$\{!|\b(?:let|declare|typeset|local|readonly|read|unset)\b| -v "
_SUBSCRIPT_START = r"\w\["
_EXPANSION = r"[$<>]\(|`|\$\{"


def script(action: str, scope: dict[str, Any]) -> tuple[str, dict[str, str]]:
    """The script, and the environment variables that it needs."""
    variables: dict[str, str] = {}

    def as_variable(text: str, position: int) -> str:
        name = f"APIPROOF_VALUE_{len(variables)}"
        variables[name] = text
        return _expansion_of(name, _literal_quote_at(action, position))

    filled = template.fill(action, scope, as_variable)
    if re.search(_EVALUATES, filled) and _has_code_in_subscript("".join(variables.values())):
        raise Undecided("a value has a form like x[$(…)], which this action's arithmetic or arrays could run as code")
    return filled, variables


def check(action: str) -> None:
    """Raises `Undecided` if a placeholder stands where it cannot be filled in."""
    for reference in template.references(action):
        _literal_quote_at(action, reference.position)


def _expansion_of(variable: str, open_quote: str | None) -> str:
    # This form is one word whether it stands bare, in double quotes or in a heredoc.
    word = f'${{{variable}+"${variable}"}}'
    if open_quote is None:
        return word
    return f"'{word}{open_quote}"  # closes the quote, and opens it again


def _has_code_in_subscript(text: str) -> bool:
    subscript = re.search(_SUBSCRIPT_START, text)
    return subscript is not None and re.search(_EXPANSION, text[subscript.end() :]) is not None


def _literal_quote_at(action: str, position: int) -> str | None:
    """The `'` or `$'` that is open at the position. A wrong answer can garble a value, but cannot run it."""
    return _QuoteScanner(action, position).scan()


class _QuoteScanner:
    """Follows the quotes, brackets and heredocs of a script from its start up to `end`."""

    def __init__(self, action: str, end: int) -> None:
        self._action = action
        self._end = end
        self._position = 0
        self._open: list[str] = []
        self._heredoc: re.Match[str] | None = None  # one whose body starts on the next line

    def scan(self) -> str | None:
        tokens = re.compile(_TOKEN)
        while match := tokens.search(self._action, self._position, self._end):
            self._position = match.end()
            if self._heredoc and match[0] == "\n" and self._innermost not in (*_LITERAL_QUOTES, '"'):
                if not self._skip_body(self._heredoc):
                    return None
            else:
                self._read(match)
        if self._innermost in _LITERAL_QUOTES:
            return self._innermost
        return None

    @property
    def _innermost(self) -> str | None:
        return self._open[-1] if self._open else None

    def _read(self, match: re.Match[str]) -> None:
        token = match[0]
        if self._innermost == "$'" and token.startswith("\\"):
            return
        if self._is_plain_text(token):
            self._position = match.start() + 1  # the rest of the token may hold the closing quote
            if token == "'":
                self._open.pop()
        elif self._closes(token):
            self._open.pop()
        elif token == "$(":
            self._open.append("(")
        elif self._opens(token):
            self._open.append(token)
        elif match["marker"] and self._closing_line(match, len(self._action)):  # with none, `<<` is a shift
            self._heredoc = match

    def _is_plain_text(self, token: str) -> bool:
        if self._innermost == '"':
            return token.startswith(("#", "<"))
        return self._innermost in _LITERAL_QUOTES

    def _closes(self, token: str) -> bool:
        if self._innermost == "(":
            return token == ")"
        return token == self._innermost

    def _opens(self, token: str) -> bool:
        if self._innermost == '"':
            return token == "`"
        return token in ("`", "'", "$'", '"', "(")

    def _skip_body(self, heredoc: re.Match[str]) -> bool:
        """False if `end` lies inside the body, where quotes mean nothing."""
        closing = self._closing_line(heredoc, self._end)
        if closing:
            self._heredoc = None
            self._position = closing.end()
            return True
        if heredoc["marker_quote"]:
            raise Undecided("has a value in a heredoc with a quoted marker, where nothing is filled in")
        return False

    def _closing_line(self, heredoc: re.Match[str], end: int) -> re.Match[str] | None:
        line = re.compile(rf"(?m)^\t*{re.escape(heredoc['marker'])}$")
        return line.search(self._action, self._position, end)
