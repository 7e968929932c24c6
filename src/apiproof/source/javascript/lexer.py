"""Tells which parts of JavaScript are code, and which are comments, literals or JSX text.

`keywords` is the quick way to find imports. `code_spans` reads everything, and `tokens.py` builds on it.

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

    def lazy_pattern(pattern: str) -> re.Pattern[str]: ...
else:

    class lazy_pattern:
        """A pattern that is compiled on first use: compiling them all takes longer than scanning a file."""

        def __init__(self, pattern):
            self.pattern = pattern

        def __getattr__(self, name):
            method = self.__dict__[name] = getattr(re.compile(self.pattern), name)
            return method


# Both match the unclosed form too: a comment to the end of the text, a string to the end of its line.
COMMENT = r"//.*|/\*(?s:.*?(?:\*/|\Z))"
STRING = r"""'[^'\\\n]*(?:\\(?s:.)[^'\\\n]*)*'?|"[^"\\\n]*(?:\\(?s:.)[^"\\\n]*)*"?"""
SIMPLE_TEMPLATE = r"`[^`\\$]*`"

_KEYWORD = r"(?:im|ex)port(?![\w$])|require(?=\s*[(/?])"
_HARMLESS = r"[^pq'\"`/<]"  # cannot start a literal, a comment or a tag; and each keyword has a p or a q
_HARMLESS_BRACES = r"\{[^pq'\"`/<{}]*\}"
_DIVISION = r"/(?![^/\n]*(?:(?<=\\)/[^/\n]*)*/\w*\.(?:test|exec)\()"  # but not `if (a) /b/.test(c)`

# One stride passes over plain code, and its group is what it stopped at. It takes the `/` or `<` that follows a
# value along with that value. So one that it stops at is where an expression may start, and nothing has to look back.
_STRIDE = lazy_pattern(
    rf"""(?x)(?:
        [^\w$'"`/<{{}}.#)\]]+
      | (?:return|default|case|else|yield|await|throw|typeof)\b | \.\.\.
      | (?: (?!{_KEYWORD})[\w$]+ | [.#]\s*[\w$]* | [)\]]+ | {STRING} | {SIMPLE_TEMPLATE} )
        (?:\+\+|--|!)? (?:\s+|{COMMENT})* (?:<+|{_DIVISION})?
      | <+(?![\w$>]) (?:/(?=[\w>]))?
    ){{0,99}}
    ( [{{}}](?:{_HARMLESS}{{0,40}}[{{}}])? | (?:(?:{COMMENT})\s*)+ | [`/<] | {_KEYWORD} )?"""
)
_REST_OF_REGEX = lazy_pattern(r"(?:[^/\\\n[]+|\\.|\[(?:[^]\\\n]+|\\.)*\]?)*(?P<end>/(?=(?P<flags>[a-z]*)))?")
_NAME = r"[\w$.:-]*"
_TYPE_ARGUMENT_TOKEN = lazy_pattern(rf"=>|<+|>|{STRING}|{COMMENT}|\bimport\b")
_CLOSING_TAG = lazy_pattern(rf"</\s*({_NAME})")

_MAX_NESTING = 1000
_MAX_REREAD = 50_000  # characters
_LOOK_AHEAD = 8  # characters


class _TextPatterns:
    """The patterns for templates and JSX. With shortcuts, they also pass over code that cannot hold a keyword."""

    def __init__(self, *, shortcuts: bool) -> None:
        substitution = braces = elements = ""
        if shortcuts:
            substitution = rf"|\${_HARMLESS_BRACES}"
            braces = rf"|{_HARMLESS_BRACES}"
            elements = r"|<\w+\s*/>|<(\w*)>[^<{}]*</\1>"
        attributes = rf"""(?:[\w$.:\s-]+|=\s*(?:"[^"]*"?|'[^']*'?)?{braces}|{COMMENT})*(?P<end>/\s*>|[>{{<])?"""
        self.attributes = lazy_pattern(attributes)
        self.tag = lazy_pattern(rf"(?![\d.:-]|{_NAME}\s+extends\s+[^\s=>/])(?P<name>{_NAME}){attributes}")
        self.children = lazy_pattern(
            rf"(?:[^<{{}}]+{braces}{elements})*(?:<\s*/\s*(?P<closed>{_NAME})\s*>|(?P<opener>\{{|<\s*))?"
        )
        self.template = lazy_pattern(
            rf"(?:[^`\\$]+|\\(?s:.)|\$(?!\{{){substitution})*(?:(?P<end>`)(?:\s*/(?![/*]))?|(?P<substitution>\$\{{))?"
        )


_WITH_SHORTCUTS = _TextPatterns(shortcuts=True)
_WITHOUT_SHORTCUTS = _TextPatterns(shortcuts=False)


def keywords(text: str, *, jsx: bool) -> list[int]:
    """The offsets where `import`, `export` and `require` are code, up to the last that can be part of an import."""
    last = _last_possible_import(text)
    if last < 0:
        return []
    lexer = _Lexer(text, _WITH_SHORTCUTS, jsx=jsx, stop=last + 1)
    lexer.run()
    return lexer.keywords


def code_spans(text: str, *, jsx: bool) -> list[range]:
    """The stretches of code, in order, and the names of components in JSX tags.

    Between them lie regex literals, JSX markup and the text of templates. Inside them, all that is not code matches
    `COMMENT`, `STRING` or `SIMPLE_TEMPLATE`.
    """
    lexer = _Lexer(text, _WITHOUT_SHORTCUTS, jsx=jsx, stop=len(text))
    lexer.run()
    return [span for span in lexer.code_spans if span]


def is_component(tag_name: str) -> bool:
    """`<Button>` and `<ui.button>` use a variable, and `<button>` does not."""
    return "." in tag_name or not tag_name[:1].islower()


def _last_possible_import(text: str) -> int:
    """Imports are usually at the top, so this spares reading most of a file. -1 if there is none."""
    last = -1
    for word in ("import", "require", "from"):
        offset = text.rfind(word, last + 1)
        while offset >= 0 and not _may_lead_to_specifier(word, text, offset + len(word)):
            offset = text.rfind(word, last + 1, offset)
        last = max(last, offset)
    return last


def _may_lead_to_specifier(word: str, text: str, end_of_word: int) -> bool:
    after = text[end_of_word : end_of_word + _LOOK_AHEAD]
    if word == "import":
        return not after[:1].isalnum()
    return after.lstrip()[:1] in "'\"/(?"


class _Frame:
    """What to go back to when an element or an embedded expression ends."""

    __slots__ = ("element", "open_braces", "state")

    def __init__(self, state: _State, open_braces: int, element: str) -> None:
        self.state = state
        self.open_braces = open_braces
        self.element = element


class _Guess:
    """A `<` that was taken for the start of JSX."""

    __slots__ = ("depth", "start")

    def __init__(self, start: int, depth: int) -> None:
        self.start = start  # just after the `<`
        self.depth = depth  # of the stack of frames


class _Lexer:
    """A state machine. Each `_read_` method reads on from `_pos`, and returns the next one, or None at the end.

    A `<` where an expression may start is taken for JSX. If no well-formed element follows, it is read again as
    an operator, which covers both type parameters and half-written markup.
    """

    def __init__(self, text: str, patterns: _TextPatterns, *, jsx: bool, stop: int) -> None:
        self.keywords: list[int] = []
        self.code_spans: list[range] = []
        self._text = text
        self._patterns = patterns
        self._wants_spans = patterns is _WITHOUT_SHORTCUTS
        self._jsx = jsx
        self._stop = stop
        self._pos = len(text.partition("\n")[0]) if text.startswith("#!") else 0
        self._open_braces = 0  # in the innermost stretch of code
        self._element = ""  # the name of the innermost one
        self._stack: list[_Frame] = []
        self._guesses: list[_Guess] = []
        self._reread_allowance = min(2 * len(text), _MAX_REREAD)
        self._no_regex_before = 0
        self._closed_elements: set[str] | None = None

    def run(self) -> None:
        state: _State | None = self._read_code
        while state:
            state = state()
            if not state and self._guesses:  # the text ended inside an element
                state = self._take_back(len(self._text), outermost=True)

    def _read_code(self) -> _State | None:
        text, stride = self._text, _STRIDE.match
        pos = span_start = self._pos
        stop = len(text) if self._guesses else self._stop  # a guess has to be followed until it is settled
        while pos < stop and (match := stride(text, pos)):
            start, pos = match.start(1), match.end()
            if start < 0:
                continue
            mark = text[start]
            if mark in "{}":
                if self._stack and (closer := self._count_braces(start, pos)) is not None:
                    self._end_code(span_start, closer)
                    return self._pop()
            elif mark == "/":
                is_comment = pos - start > 1
                if not is_comment and (regex := self._match_regex(pos)):
                    self._note_code(span_start, start)
                    pos, span_start = regex.end(), regex.end("flags")
            elif mark == "<":
                if self._jsx:
                    self._end_code(span_start, start)
                    self._guesses.append(_Guess(pos, len(self._stack)))
                    return self._open_element(self._read_code)
            elif mark == "`":
                self._end_code(span_start, start)
                return self._read_template
            else:
                self.keywords.append(start)
        self._note_code(span_start, pos)
        self._pos = pos
        return None

    def _end_code(self, start: int, delimiter: int) -> None:
        self._note_code(start, delimiter)
        self._pos = delimiter + 1

    def _note_code(self, start: int, end: int) -> None:
        if self._wants_spans:
            self.code_spans.append(range(start, end))

    def _count_braces(self, start: int, end: int) -> int | None:
        """Returns the offset of the brace that ends this embedded expression, if one of them does."""
        for offset, char in enumerate(self._text[start:end], start):
            if char == "{":
                self._open_braces += 1
            elif char == "}":
                if not self._open_braces:
                    return offset
                self._open_braces -= 1
        return None

    def _match_regex(self, pos: int) -> re.Match[str] | None:
        """If the literal is not closed, the slash was an operator. The rest of its line is then not tried again."""
        if pos < self._no_regex_before:
            return None
        match = _REST_OF_REGEX.match(self._text, pos)
        assert match
        if match["end"]:
            return match
        self._no_regex_before = match.end()
        return None

    def _read_template(self) -> _State | None:
        match = self._patterns.template.match(self._text, self._pos)
        if not match or not match.lastgroup:
            return None
        self._pos = match.end()
        if match["end"]:
            self._note_code(match.end("end"), self._pos)  # a division sign, if one follows
            return self._read_code
        if len(self._stack) >= _MAX_NESTING:
            return self._abandon_line()
        return self._enter_code(self._read_template)

    def _abandon_line(self) -> _State:
        self._stack.clear()
        self._guesses.clear()
        newline = self._text.find("\n", self._pos)
        self._pos = len(self._text) if newline < 0 else newline + 1
        return self._read_code

    def _open_element(self, parent: _State) -> _State | None:
        self._stack.append(_Frame(parent, self._open_braces, self._element))
        match = self._patterns.tag.match(self._text, self._pos)
        if not match or len(self._stack) > _MAX_NESTING:
            return self._take_back(self._pos)
        self._element = match["name"]
        if self._wants_spans and is_component(self._element):
            self._note_code(*match.span("name"))
        if match["end"] == "<" and match.end("name") == match.start("end"):
            self._pos = match.end()
            return self._read_type_arguments
        return self._after_attributes(match)

    def _read_type_arguments(self) -> _State | None:
        """Those of `<List<Row> />`."""
        depth = 1
        for match in _TYPE_ARGUMENT_TOKEN.finditer(self._text, self._pos):
            token = match[0]
            if token == "import":
                self.keywords.append(match.start())
            elif token.startswith("<"):
                depth += len(token)
            elif token == ">":
                depth -= 1
                if not depth:
                    self._end_code(self._pos, match.start())
                    return self._read_attributes
        return None

    def _read_attributes(self) -> _State | None:
        match = self._patterns.attributes.match(self._text, self._pos)
        assert match
        return self._after_attributes(match)

    def _after_attributes(self, match: re.Match[str]) -> _State | None:
        end = match["end"]
        if not end:
            return self._take_back(match.end())
        self._pos = match.end()
        if end == ">":
            if self._looks_like_type_parameter():
                return self._take_back(self._pos)
            return self._read_children
        if end == "{":
            return self._enter_code(self._read_attributes)
        if end == "<":
            return self._read_element_in_attribute
        return self._close_element()

    def _read_element_in_attribute(self) -> _State | None:
        return self._open_element(self._read_attributes)

    def _looks_like_type_parameter(self) -> bool:
        """`<T>(x) => x` would fail as an element too, but perhaps only at the end of the file."""
        if not self._text.startswith("(", self._pos):
            return False
        if self._closed_elements is None:
            self._closed_elements = set(_CLOSING_TAG.findall(self._text))
        return self._element not in self._closed_elements

    def _read_children(self) -> _State | None:
        match = self._patterns.children.match(self._text, self._pos)
        assert match
        opener = match["opener"]
        if not opener and match["closed"] != self._element:
            return self._take_back(match.end())
        self._pos = match.end()
        if opener == "{":
            return self._enter_code(self._read_children)
        if opener:
            return self._open_element(self._read_children)
        if self._wants_spans and is_component(self._element):
            self._note_code(*match.span("closed"))
        return self._close_element()

    def _enter_code(self, parent: _State) -> _State:
        self._stack.append(_Frame(parent, self._open_braces, self._element))
        self._open_braces = 0
        return self._read_code

    def _close_element(self) -> _State:
        if self._guesses[-1].depth == len(self._stack) - 1:  # the outermost element is whole, so the guess was right
            self._guesses.pop()
        return self._pop()

    def _pop(self) -> _State:
        frame = self._stack.pop()
        self._open_braces, self._element = frame.open_braces, frame.element
        return frame.state

    def _take_back(self, reached: int, *, outermost: bool = False) -> _State:
        """Undo the latest guess of JSX, or all of them. Rereading is rationed, to keep the whole scan linear."""
        if outermost:
            del self._guesses[1:]
        guess = self._guesses.pop()
        del self._stack[guess.depth + 1 :]
        distance = reached - guess.start
        self._reread_allowance -= distance + 1
        self._jsx = self._reread_allowance > 0
        if distance <= _MAX_REREAD:
            self._pos = guess.start
        while self.keywords and self.keywords[-1] >= self._pos:
            self.keywords.pop()
        while self.code_spans and self.code_spans[-1].start >= self._pos:
            self.code_spans.pop()
        if self._pos == guess.start:
            self._note_code(guess.start - 1, guess.start)  # the `<` is an operator after all
        return self._pop()
