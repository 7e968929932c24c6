"""Keeps only the usages that surely mean the import, and marks those that are guarded. Only a finding needs this."""

from __future__ import annotations

import re

from apiproof.source.javascript.bindings import Binding, Load, Text
from apiproof.source.javascript.guards import guards_of
from apiproof.source.javascript.lexer import lazy_pattern
from apiproof.source.javascript.usages import Usage, Usages
from apiproof.source.reference import IMPORT, is_ignored

_REACH = 40  # characters
_MEMBER_OR_CALL = lazy_pattern(r"\s*\??\.|\(|<[^<>]{1,80}>\(")
_ASSIGNMENT = lazy_pattern(r"(?:\s+as\s+\w+\))?((?:\.[\w$]+)+)\s*(?:\|\||\?\?)?=(?![=>])")
_BODY = lazy_pattern(r"\)\s*[{:]")
_DEFINES = lazy_pattern(r"\b(?:function[\s*]+|class\s+|enum\s+|namespace\s+)\Z")
_ONLY_READS = lazy_pattern(r"\b(?:new|typeof|instanceof|extends|implements|default|return)\s+\Z")


class ScopedUsages(Usages):
    def __init__(self, source: Text, language: str) -> None:
        super().__init__(source, language)
        self._guards = guards_of(source.text, language)
        self._code = self._guards.code
        self._mocked = set(re.findall(r"""(?i)mock(?:Module|\.module)?\(\s*(?:import\()?['"]([^'"\n]+)""", source.text))

    def _usages_of(self, binding: Binding, load: Load) -> list[Usage]:
        """Scopes are not followed: a name that may be declared again, or handed to a plugin, is left alone."""
        scope = range(len(self._code))
        if load.loader != IMPORT:
            block = self._guards.brackets.innermost(load.span.start - 1)
            if block >= 0:
                scope = range(block, self._guards.brackets.closer(block))
        usages = []
        assigned = set()
        for start in self._occurrences(binding.local, load):
            end = start + len(binding.local)
            if start not in scope or self._is_key(start, end):
                continue
            if not self._is_plain_use(start, end):
                return []
            if assignment := _ASSIGNMENT.match(self._code, end):
                assigned.add(assignment[1].rpartition(".")[2])
            if usage := self._usage_at(start, end):
                usages.append(usage)
        if self._allowance <= 0:
            return []
        return [usage for usage in usages if assigned.isdisjoint(usage.names)]

    def _is_key(self, start: int, end: int) -> bool:
        return self._code.startswith(":", end) and self._before(start).rstrip().endswith(("{", ","))

    def _is_plain_use(self, start: int, end: int) -> bool:
        before = self._before(start)
        if _DEFINES.search(before):
            return False
        if following := _MEMBER_OR_CALL.match(self._code, end):
            is_call = following[0].endswith("(")
            return not (is_call and _BODY.match(self._code, self._guards.brackets.closer(following.end() - 1)))
        text = self._source.text
        if _ONLY_READS.search(before) or text.startswith("`", end) or text.endswith(("<", "</"), 0, start):
            return True
        is_annotation = self._has_types and before.endswith(": ") and text[start].isupper()
        return is_annotation and self._code[max(self._guards.brackets.innermost(start), 0)] == "("

    def _before(self, offset: int) -> str:
        return self._code[max(offset - _REACH, 0) : offset]

    def _is_tag(self, bracket: int) -> bool:
        """Markup is blanked, and the `<` of a comparison or of type arguments is not."""
        return self._code[bracket] == " "

    def _is_guarded(self, usage: Usage, load: Load) -> bool:
        return self._is_waived(load) or any(map(self._guards.covers, usage.offsets))

    def _is_waived(self, load: Load) -> bool:
        if load.statement.module in self._mocked or self._guards.is_ignored(load.span.stop):
            return True
        return is_ignored(self._source.text[load.span.start : load.span.stop])
