"""What a shell command puts to the test, and whether its success means anything."""

from __future__ import annotations

import os
import re

from apiproof.source import shell

_INTERPRETERS = ("node", "tsx", "ts-node", "deno", "bun", "npx")
_TESTERS = ("pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha")
_SCRIPTS = ("npm", "pnpm", "yarn", "bun", "make", "just", "node", "deno")
_BYSTANDERS = """
cd source . export set echo printf cat ls head tail grep rg tee sed awk wc sort true git rm mkdir cp mv sleep apiproof
"""
_NARROWS = ("-k", "-m", "-t", "--deselect", "--ignore", "--grep", "--collect-only", "--co", "--help", "-h", "--version")
_WENT_WRONG = r"(?m)^Traceback \(most|^(?:FAILED|ERROR|not ok|E   )|\b[1-9]\d* (?:failed|failing|errors?)\b"
_WENT_WRONG += r"|^# fail [1-9]|^\w*Error\b.*: "
_RAN_NOTHING = r"(?m)no tests (?:ran|found)|^Ran 0 tests|^# pass 0\b|^[= ]*\d+ (?:skipped|deselected)(?!.*passed)"
INLINE = "<inline>"


def subject(command: str) -> list[str]:
    """The last program that does any work, with its arguments. Code given inline has no name to compare."""
    if re.search(r"\b(?:python[\d.]*|node) +(?:-\w+ +)*?(?:-[ce] |-? *<<)", command[:2000]):
        return [INLINE]
    programs = ([name, *arguments] for name, arguments in map(shell.program, shell.simple_commands(command)))
    found = [words for words in programs if words[0] and words[0] not in _BYSTANDERS.split()][-1:]
    return _less_interpreter(found[0]) if found else []


def _less_interpreter(words: list[str]) -> list[str]:
    if words[0] not in _INTERPRETERS or is_a_test(words) or not words[1:]:
        return words
    name, arguments = shell.program(words[1:])
    return [name, *arguments]


def is_a_test(words: list[str]) -> bool:
    return bool(words) and (words[0] in _TESTERS or (words[0] in _SCRIPTS and bool({"test", "--test"} & set(words))))


def has_failed(output: str) -> bool:
    """A pipe, or `|| true`, hides the exit status."""
    return bool(re.search(_WENT_WRONG, output[-100_000:]))


def ran_nothing(words: list[str], output: str) -> bool:
    return bool(re.search(_RAN_NOTHING, output[-4000:]) or set(_NARROWS[6:]) & set(words))


def repeats(words: list[str], command: str, earlier: list[str], package: str) -> bool:
    """Whether it runs what the earlier one ran, or more."""
    if not words or words[:1] != earlier[:1]:
        return False
    if words == [INLINE] or words[0] == package:  # the package's own tool is mended by changing its arguments
        return package in command
    if any(word.partition("=")[0] in _NARROWS for word in words) and words != earlier:
        return False
    ours, theirs = (
        [os.path.normpath(word) for word in each[1:] if not word.startswith("-")] for each in (words, earlier)
    )
    is_wider = is_a_test(words) and all(
        any(it.startswith(own) for own in ours or [""]) for it in theirs or ["\0"] * bool(ours)
    )
    return ours == theirs or is_wider


def exercises(words: list[str], file: str) -> bool:
    """Whether it may have run the file: it names it, or runs tests."""
    stem = os.path.splitext(os.path.basename(file))[0]
    return is_a_test(words) or bool(words and stem in re.split(r"[/.]", words[0]))
