"""What a shell command puts to the test, and whether its success means anything."""

from __future__ import annotations

import os
import re

from apiproof.lessons.words import telling
from apiproof.source.code import language_by_name
from apiproof.source.shell import commands as shell
from apiproof.support import files
from apiproof.support.struct import Struct

_INTERPRETERS = ("node", "tsx", "ts-node", "deno", "bun", "npx")
_TESTERS = ("pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha")
_SCRIPTS = ("npm", "pnpm", "yarn", "bun", "make", "just", "node", "deno")
_BYSTANDERS = """
cd source . export set echo printf cat ls head tail grep rg tee sed awk wc sort true git rm mkdir cp mv sleep apiproof
"""
_NARROWS = ("-k", "-m", "-t", "--deselect", "--ignore", "--grep", "--collect-only", "--co", "--help", "-h", "--version")
_WENT_WRONG = r"(?m)^Traceback \(most|^(?:FAILED|ERROR|not ok|E   )|\b[1-9]\d* (?:failed|failing|errors?)\b"
_WENT_WRONG += r"|^ +at .*:\d+:\d+|^Node\.js v|^# fail [1-9]|^\w*Error\b.*: "
_RAN_NOTHING = r"(?m)no tests (?:ran|found)|^Ran 0 tests|^# pass 0\b|^[= ]*\d+ (?:skipped|deselected)(?!.*passed)"
_PASSED = r"(?m)\b[1-9]\d* (?:passed|passing)\b|^OK\b|^. pass [1-9]"
_INLINE = "<inline>"


class Ran(Struct):
    """Plain data, so that a failed one can wait for the run that mends it."""

    words: list[str]
    cwd: str
    terms: set[str]  # of code that was given inline
    skipped: int  # tests
    has_passed: bool | None  # None if it cannot be told, or nothing ran
    is_masked: bool  # the exit status was another program's

    def repeats(self, earlier: Ran, package: str) -> bool:
        """Whether it runs what the earlier one ran, or more."""
        words, is_test = self.words, _is_a_test(self.words)
        is_there = self.cwd == earlier.cwd or (is_test and not words[1:] and files.is_within(earlier.cwd, self.cwd))
        if not is_there or words[:1] != earlier.words[:1] or self.skipped > earlier.skipped:
            return False
        if words == [_INLINE]:
            theirs = earlier.terms - telling(f"{package} import require print console log python node venv bin")
            return telling(package) <= self.terms and 2 * len(theirs & self.terms) >= max(len(theirs), 1)
        if words[0] == package:  # the package's own tool is mended by changing its arguments
            return words[1:2] == earlier.words[1:2]
        if any(word.partition("=")[0] in _NARROWS for word in words) and words != earlier.words:
            return False
        ours, before = _operands(words), _operands(earlier.words)
        is_wider = not ours or (bool(before) and all(it.startswith(tuple(ours)) for it in before))
        return ours == before or (is_test and is_wider)

    def exercises(self, path: str) -> bool:
        """Whether it may have run the file: it names it or a test of it, or runs whole suites in its language."""
        stem = os.path.splitext(os.path.basename(path))[0]
        if not self.words or not os.path.isfile(path):
            return False
        if not _is_a_test(self.words):
            return stem in re.split(r"[/.]", self.words[0]) or (self.words == [_INLINE] and telling(stem) <= self.terms)
        if self.words[0] not in ("make", "just") and (self.words[0] in _TESTERS[:5]) != path.endswith(".py"):
            return False
        named = [it.partition("::")[0] for it in _operands(self.words) if language_by_name(it.partition("::")[0])]
        return not named or any(stem in f"{it} {files.head(os.path.join(self.cwd, it), 20_000)}" for it in named)


def ran(command: str, output: str, cwd: str, *, exited_well: bool) -> Ran:
    words, end = _subject(command), output[-100_000:]
    last = [shell.program(each)[0] for each in shell.simple_commands(command)[-1:]]
    is_masked = bool(set(last) & set(_BYSTANDERS.split())) and bool(re.search(r"[|;\n]", command))
    has_passed: bool | None = exited_well and not re.search(_WENT_WRONG, end)
    is_hidden = is_masked and (not re.search(_PASSED, end) if _is_a_test(words) else "/dev/null" in command)
    if not words or (
        has_passed and (is_hidden or re.search(_RAN_NOTHING, end[-4000:]) or set(_NARROWS[6:]) & set(words))
    ):
        has_passed = None
    skipped = sum(map(int, re.findall(r"\b(\d{1,6}) (?:skipped|xfailed|pending)\b", end[-500:])))
    return Ran(words, cwd, telling(command[:4000]) if words == [_INLINE] else set(), skipped, has_passed, is_masked)


def _subject(command: str) -> list[str]:
    """The last program that does any work, with its arguments. Code given inline has no name to compare."""
    if re.search(r"\b(?:python[\d.]*|node) +(?:-\w+ +)*?(?:-[ce] |-? *<<)", command[:2000]):
        return [_INLINE]
    programs = ([name, *arguments] for name, arguments in map(shell.program, shell.simple_commands(command)))
    found = [words for words in programs if words[0] and words[0] not in _BYSTANDERS.split()][-1:]
    return _less_interpreter(found[0]) if found else []


def _less_interpreter(words: list[str]) -> list[str]:
    if words[0] not in _INTERPRETERS or _is_a_test(words) or not words[1:]:
        return words
    name, arguments = shell.program(words[1:])
    return [name, *arguments]


def _is_a_test(words: list[str]) -> bool:
    return bool(words) and (words[0] in _TESTERS or (words[0] in _SCRIPTS and bool({"test", "--test"} & set(words))))


def _operands(words: list[str]) -> list[str]:
    return [os.path.normpath(word) for word in words[1:] if not word.startswith("-")]
