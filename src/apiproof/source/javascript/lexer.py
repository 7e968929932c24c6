"""Find where `import`, `export` and `require` are code, and not part of a comment, a literal or JSX text.

Python 3.10 has no possessive quantifiers, so the patterns stay linear another way: whatever follows a repeat is
optional, or the repeat can match a given text in one way only.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    _State: TypeAlias = Callable[[], "_State | None"]

    def lazy(pattern: str) -> re.Pattern[str]: ...
else:

    class lazy:
        """A pattern compiled on first use: compiling them all takes longer than scanning a file."""

        def __init__(self, pattern):
            self.pattern = pattern

        def __getattr__(self, name):
            method = self.__dict__[name] = getattr(re.compile(self.pattern), name)
            return method


# Both match the unclosed form too: a comment to the end of the text, a string to the end of its line.
COMMENT = r"//.*|/\*(?s:.*?(?:\*/|\Z))"
STRING = r"""'[^'\\\n]*(?:\\(?s:.)[^'\\\n]*)*'?|"[^"\\\n]*(?:\\(?s:.)[^"\\\n]*)*"?"""

_KEYWORD = r"(?:im|ex)port(?![\w$])|require(?=\s*[(/?])"
_PLAIN = r"[^pq'\"`/<]"  # cannot start a literal, a comment or a tag, and no keyword can be spelled with it
_INERT = r"\{[^pq'\"`/<{}]*\}"
_DIVISION = r"/(?![^/\n]*(?:(?<=\\)/[^/\n]*)*/\w*\.(?:test|exec)\()"  # but not `if (a) /b/.test(c)`

# A stride takes the `/` or `<` that follows a value along with that value. So one that it stops at is where an
# expression may start, and nothing has to look back.
_CODE = lazy(
    rf"""(?x)(?:
        [^\w$'"`/<{{}}.#)\]]+
      | (?:return|default|case|else|yield|await|throw|typeof)\b | \.\.\.
      | (?: (?!{_KEYWORD})[\w$]+ | [.#]\s*[\w$]* | [)\]]+ | {STRING} | `[^`\\$]*` )
        (?:\+\+|--|!)? (?:\s+|{COMMENT})* (?:<+|{_DIVISION})?
      | <+(?![\w$>]) (?:/(?=[\w>]))?
    ){{0,99}}
    ( [{{}}](?:{_PLAIN}{{0,40}}[{{}}])? | (?:(?:{COMMENT})\s*)+ | [`/<] | {_KEYWORD} )?"""
)
_REGEX = lazy(r"(?:[^/\\\n[]+|\\.|\[(?:[^]\\\n]+|\\.)*\]?)*(/)?")
_TEMPLATE = lazy(rf"(?:[^`\\$]+|\\(?s:.)|\$(?!\{{)|\${_INERT})*(?:(`)(?:\s*/(?![/*]))?|(\$\{{))?")

_NAME = r"[\w$.:-]*"
_ATTRIBUTES = rf"""(?:[\w$.:\s-]+|=\s*(?:"[^"]*"?|'[^']*'?)?|{_INERT}|{COMMENT})*(?P<end>/\s*>|[>{{<])?"""
_TAG = lazy(rf"(?![\d.:-]|{_NAME}\s+extends\s+[^\s=>/])(?P<name>{_NAME}){_ATTRIBUTES}")
_REST_OF_TAG = lazy(_ATTRIBUTES)
_CHILDREN = lazy(rf"(?:[^<{{}}]+|{_INERT}|<\w+\s*/>|<(\w*)>[^<{{}}]*</\1>)*(?:<\s*/\s*({_NAME})\s*>|(\{{|<\s*))?")
_TYPE_ARGUMENTS = lazy(rf"=>|<+|>|{STRING}|{COMMENT}|\bimport\b")
_CLOSING_TAG = lazy(rf"</\s*({_NAME})")

_MAX_NESTING = 1000
_MAX_REREAD = 50_000


def keywords(text: str, *, jsx: bool) -> list[int]:
    """The offsets of the keywords, up to the last one that can be part of an import."""
    last = _last_mention(text)
    return _Lexer(text, last, jsx).run() if last >= 0 else []


def _last_mention(text: str) -> int:
    last = -1
    for word in ("import", "require", "from"):
        at = text.rfind(word, last + 1)
        while at >= 0 and not _may_lead_to_specifier(word, text[at + len(word) : at + len(word) + 8]):
            at = text.rfind(word, last + 1, at)
        last = max(last, at)
    return last


def _may_lead_to_specifier(word: str, after: str) -> bool:
    return not after[:1].isalnum() if word == "import" else after.lstrip()[:1] in "'\"/(?"


class _Lexer:
    """Each state reads on from `pos` and returns the next state, or None at the end.

    A `<` where an expression may start is taken for JSX. If no well-formed element follows, it is read again as
    an operator, which covers both type parameters and half-written markup.
    """

    def __init__(self, text: str, last: int, jsx: bool) -> None:
        self.text = text
        self.last = last
        self.jsx = jsx
        self.pos = len(text.partition("\n")[0]) if text.startswith("#!") else 0
        self.found: list[int] = []
        self.braces = 0  # open in the innermost stretch of code
        self.element = ""
        self.outer: list[tuple[_State, int, str]] = []  # what to go back to, with its braces and its element
        self.guesses: list[tuple[int, int]] = []  # for each JSX expression: its start, and len(outer) there
        self.may_reread = min(2 * len(text), _MAX_REREAD)
        self.no_regex_before = 0
        self.closed_names: set[str] | None = None

    def run(self) -> list[int]:
        state: _State | None = self.code
        while state:
            state = state() or (self.retreat(len(self.text), 0) if self.guesses else None)
        return self.found

    def code(self) -> _State | None:
        text, pos, stride = self.text, self.pos, _CODE.match
        end = len(text) if self.guesses else self.last + 1
        while pos < end and (match := stride(text, pos)):
            start, pos = match.start(1), match.end()
            if start < 0:
                continue
            first = text[start]
            if first in "{}":
                if self.outer and self.closes_code(start, pos):
                    return self.leave()
            elif first == "/":
                if pos >= self.no_regex_before and pos - start == 1:
                    pos = self.skip_regex(pos)
            elif first == "<":
                if self.jsx:
                    self.pos = pos
                    self.guesses.append((pos, len(self.outer)))
                    return self.open_element(self.code)
            elif first == "`":
                self.pos = pos
                return self.template()
            else:
                self.found.append(start)
        self.pos = pos
        return None

    def closes_code(self, start: int, end: int) -> bool:
        """Count a run of braces. If one of them ends this stretch of code, stop just after it."""
        for pos, char in enumerate(self.text[start:end], start + 1):
            if char == "{":
                self.braces += 1
            elif char == "}":
                if not self.braces:
                    self.pos = pos
                    return True
                self.braces -= 1
        return False

    def skip_regex(self, pos: int) -> int:
        match = _REGEX.match(self.text, pos)
        assert match
        if match[1]:
            return match.end()
        self.no_regex_before = match.end()
        return pos

    def template(self) -> _State | None:
        match = _TEMPLATE.match(self.text, self.pos)
        if not match or not match.lastindex:
            return None
        self.pos = match.end()
        if match[1]:
            return self.code
        return self.enter_code(self.template) if len(self.outer) < _MAX_NESTING else self.abandon_line()

    def abandon_line(self) -> _State:
        del self.outer[:], self.guesses[:]
        self.pos = self.text.find("\n", self.pos) + 1 or len(self.text)
        return self.code

    def open_element(self, parent: _State) -> _State | None:
        self.outer.append((parent, self.braces, self.element))
        match = _TAG.match(self.text, self.pos)
        if not match or len(self.outer) > _MAX_NESTING:
            return self.retreat(self.pos)
        self.element = match["name"]
        if match["end"] == "<" and match.end("name") == match.start("end"):
            self.pos = match.end()
            return self.type_arguments
        return self.after_attributes(match)

    def type_arguments(self) -> _State | None:
        depth = 1
        for match in _TYPE_ARGUMENTS.finditer(self.text, self.pos):
            token = match[0]
            if token == "import":
                self.found.append(match.start())
            elif token[0] == "<":
                depth += len(token)
            elif token == ">" and not (depth := depth - 1):
                self.pos = match.end()
                return self.attributes
        return None

    def attributes(self) -> _State | None:
        match = _REST_OF_TAG.match(self.text, self.pos)
        assert match
        return self.after_attributes(match)

    def after_attributes(self, match: re.Match[str]) -> _State | None:
        end = match["end"]
        if not end:
            return self.retreat(match.end())
        self.pos = match.end()
        if end == ">":
            return self.retreat(self.pos) if self.is_type_parameter() else self.children
        if end == "{":
            return self.enter_code(self.attributes)
        return self.attribute_element if end == "<" else self.leave_element()

    def attribute_element(self) -> _State | None:
        return self.open_element(self.attributes)

    def is_type_parameter(self) -> bool:
        """`<T>(x) => x` would fail as an element too, but perhaps only at the end of the file."""
        if not self.text.startswith("(", self.pos):
            return False
        if self.closed_names is None:
            self.closed_names = set(_CLOSING_TAG.findall(self.text))
        return self.element not in self.closed_names

    def children(self) -> _State | None:
        match = _CHILDREN.match(self.text, self.pos)
        assert match
        _, closed, opener = match.groups()
        if not opener and closed != self.element:
            return self.retreat(match.end())
        self.pos = match.end()
        if not opener:
            return self.leave_element()
        return self.enter_code(self.children) if opener == "{" else self.open_element(self.children)

    def enter_code(self, parent: _State) -> _State:
        self.outer.append((parent, self.braces, self.element))
        self.braces = 0
        return self.code

    def leave(self) -> _State:
        state, self.braces, self.element = self.outer.pop()
        return state

    def leave_element(self) -> _State:
        if self.guesses[-1][1] == len(self.outer) - 1:
            self.guesses.pop()
        return self.leave()

    def retreat(self, reached: int, guess: int = -1) -> _State:
        """Take back a guess of JSX. Rereading is rationed, to keep the whole scan linear."""
        start, nesting = self.guesses[guess]
        del self.guesses[guess:], self.outer[nesting + 1 :]
        self.may_reread -= reached - start + 1
        self.jsx = self.may_reread > 0
        if reached - start <= _MAX_REREAD:
            self.pos = start
        while self.found and self.found[-1] >= self.pos:
            self.found.pop()
        return self.leave()
