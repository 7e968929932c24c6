"""Whether JavaScript allows for a name being absent: by a feature test, a fallback, or `apiproof: ignore`."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from itertools import islice

from apiproof.source.javascript.brackets import Brackets
from apiproof.source.javascript.lexer import lazy_pattern
from apiproof.source.javascript.tokens import code_only
from apiproof.source.reference import is_ignored

_REACH = 200  # characters to look back or ahead, which keeps the work linear
_LONGEST_LINE = 2000
_LONGEST_HANDLER = 2000
_MOST_ENCLOSING = 50
_MOST_TESTS = 200

_WORD = lazy_pattern(r"[\w$]*")
_CHAIN = lazy_pattern(r"(?<![\w$])[A-Za-z_$][\w$]*(?:\s*\??\.\s*[\w$]+)*")
_CHAIN_AT_END = lazy_pattern(r"(?<![\w$])(?:[\w$]+\s*[?!]?\.\s*)*\Z")
_TEST_BEFORE = lazy_pattern(r"(?:\btypeof[\s(]+|!\s*)\Z")
_TEST_AFTER = lazy_pattern(r"\s*(?:\?(?![.:])|\?\.\s*\(|&&|\|\||[!=]==?\s*(?:undefined|null|void)\b|instanceof\b)")
_CONDITION_BEFORE = lazy_pattern(r"(?:\b(?:if|Boolean|isFunction)\s*\(|&&|\|\|)\s*\Z")
_CONDITION_AFTER = lazy_pattern(r"\s*\)")
_OPTIONAL_AFTER = lazy_pattern(r"\s*\?\.")
_KEY_TEST = lazy_pattern(
    r"""['"](?P<key>[\w$]+)['"]\s+in\s+\(?(?P<owner>[\w$.]+)"""
    r"""|\b(?:hasOwn\w*(?:\.call)?|Reflect\.has)\((?:(?P<holder>[\w$.]+),\s*)?['"](?P<held>[\w$]+)"""
)
_VERSION = lazy_pattern(r"(?i)version|major|semver|\bis_?(?:v\d|legacy)")
_BRANCH = lazy_pattern(r"\b(?:if|switch)\b|\?(?![.:?])|&&")
_EXPECTS_FAILURE_BEFORE = lazy_pattern(r"\b(?:throws|throwsAsync|rejects)\s*\Z")
_EXPECTS_FAILURE_AFTER = lazy_pattern(r"\)\s*\.\s*(?:toThrow|rejects|to\.throw)")
_TRY = lazy_pattern(r"\btry\s*\Z")
_CATCH = lazy_pattern(r"\}\s*catch\s*(?:\([^()]*\)\s*)?\{")
_REPORT = lazy_pattern(
    r"(?:return\s+|await\s+)*(?:throw\b|process\.exit|(?:this\.)?(?:console|log|logger|Sentry)\b|process\.stderr\b"
    r"|(?:next|reject|done|callback|cb)\((?=\s*\w+\s*\))|(?:res|reply|response)\s*\.\s*(?:status|sendStatus|code)\b)"
)


def is_guarded(text: str, language: str, offset: int) -> bool:
    """`offset` is where the name in question starts, such as the `b` of `a.b()`. `language` is that of a `Code`."""
    return guards_of(text, language).covers(offset)


@lru_cache(maxsize=2)
def guards_of(text: str, language: str) -> Guards:
    return Guards(text, code_only(text, language))


class Guards:
    def __init__(self, text: str, code: str) -> None:
        self.code = code
        self.brackets = Brackets(code)
        self._text = text
        self._is_guard: dict[int, bool] = {}

    def covers(self, offset: int) -> bool:
        if self.is_ignored(offset) or self._is_feature_tested(offset):
            return True
        return any(map(self._opens_guard, islice(self.brackets.around(offset), _MOST_ENCLOSING)))

    def is_ignored(self, offset: int) -> bool:
        return is_ignored(_line_at(self._text, offset))

    def _is_feature_tested(self, offset: int) -> bool:
        """A test of the name counts anywhere. One of a sibling counts to the end of its block, which has the `else`."""
        name = _WORD.match(self.code, offset)
        chain = _CHAIN_AT_END.search(self._before(offset))
        assert name
        owner = _plain(chain[0]).rstrip(".") if chain else ""
        tested_names, blocks = self._tests
        if name[0] in tested_names:
            return True
        candidates = blocks.get(owner or name[0], []) + self._version_tests
        return any(offset in block for block in candidates)

    @cached_property
    def _tests(self) -> tuple[set[str], dict[str, list[range]]]:
        """The names that are tested, and for each object whose features are, the code that depends on the answer."""
        names = set()
        tests = []
        called = set()
        for match in _CHAIN.finditer(self.code):
            chain = _plain(match[0])
            if self.code.startswith("(", match.end()) or self._before(match.start()).endswith("new "):
                called.add(chain)
            elif self._is_tested(match):
                names.add(chain.rpartition(".")[2])
                tests.append((chain, match.start()))
            if "?." in match[0] or _OPTIONAL_AFTER.match(self.code, match.end()):
                names.update(re.findall(r"([\w$]+)\s*\?\.", self.code[match.start() : match.end() + 2]))
        places = []
        for chain, offset in tests:
            # `if (reply.ok)` asks about data, and says nothing about the version.
            if chain in called or self._before(offset).endswith("typeof "):
                places.append((chain.rpartition(".")[0] or chain, offset))
        for match in _KEY_TEST.finditer(self._text):
            names.add(match["key"] or match["held"])
            places.append((match["owner"] or match["holder"] or "", match.start()))
        blocks: dict[str, list[range]] = {}
        for owner, offset in places[:_MOST_TESTS]:
            blocks.setdefault(owner, []).append(self.rest_of_block(offset))
        return names, blocks

    def _is_tested(self, chain: re.Match[str]) -> bool:
        if _TEST_AFTER.match(self.code, chain.end()):
            return True
        before = self._before(chain.start())[-20:]
        if _TEST_BEFORE.search(before):
            return True
        return bool(_CONDITION_AFTER.match(self.code, chain.end()) and _CONDITION_BEFORE.search(before))

    @cached_property
    def _version_tests(self) -> list[range]:
        blocks = []
        for match in islice(_VERSION.finditer(self.code), _MOST_TESTS):
            if _BRANCH.search(_line_at(self.code, match.start())):
                blocks.append(self.rest_of_block(match.start()))
        return blocks

    def rest_of_block(self, offset: int) -> range:
        for opener in islice(self.brackets.around(offset), _MOST_ENCLOSING):
            if self.code[opener] == "{":
                return range(offset, self.brackets.closer(opener))
        return range(offset, len(self.code))

    def _opens_guard(self, opener: int) -> bool:
        if opener not in self._is_guard:
            self._is_guard[opener] = self._is_try_with_fallback(opener) or self._expects_failure(opener)
        return self._is_guard[opener]

    def _expects_failure(self, opener: int) -> bool:
        if _EXPECTS_FAILURE_AFTER.match(self.code, self.brackets.closer(opener)):
            return True
        return bool(_EXPECTS_FAILURE_BEFORE.search(self._before(opener)))

    def _is_try_with_fallback(self, opener: int) -> bool:
        handler = _CATCH.match(self.code, self.brackets.closer(opener))
        if not handler or not _TRY.search(self._before(opener)):
            return False
        return not self._only_reports(handler.end(), self.brackets.closer(handler.end() - 1))

    def _only_reports(self, start: int, end: int) -> bool:
        """Whether a handler logs, rethrows or exits, and does nothing else. An empty one means to go on without."""
        if end - start > _LONGEST_HANDLER:
            return False
        statements = self._statements(start, end)
        reports = [statement for statement in statements if _REPORT.match(statement)]
        return bool(reports) and all(statement in reports or statement == "return" for statement in statements)

    def _statements(self, start: int, end: int) -> list[str]:
        statements = []
        block = start - 1
        for match in re.compile(r";|\n(?!\s*\.)").finditer(self.code, start, end):
            if self.brackets.innermost(match.start()) == block:
                statements.append(self.code[start : match.start()].strip())
                start = match.end()
        statements.append(self.code[start:end].strip())
        return [statement for statement in statements if statement]

    def _before(self, offset: int) -> str:
        return self.code[max(offset - _REACH, 0) : offset]


def _plain(chain: str) -> str:
    return "".join(chain.split()).replace("?", "").replace("!", "")


def _line_at(text: str, offset: int) -> str:
    before = text[max(offset - _LONGEST_LINE, 0) : offset]
    return before.rpartition("\n")[2] + text[offset : offset + _LONGEST_LINE].partition("\n")[0]
