"""What a shell command puts to the test, and whether its success means anything."""

from __future__ import annotations

import os
import re

from apiproof.lessons.words import distinctive_words
from apiproof.source.code import language_by_name
from apiproof.source.shell import commands as shell
from apiproof.support import files
from apiproof.support.struct import Struct

_INTERPRETERS = ("node", "tsx", "ts-node", "deno", "bun", "npx")
_PYTHON_TEST_RUNNERS = ("pytest", "py.test", "unittest", "tox", "nox")
_TEST_RUNNERS = (*_PYTHON_TEST_RUNNERS, "jest", "vitest", "mocha")
_ANY_LANGUAGE_RUNNERS = ("make", "just")
_SCRIPT_RUNNERS = (*_ANY_LANGUAGE_RUNNERS, "npm", "pnpm", "yarn", "bun", "node", "deno")
# Programs that prepare a run or show its output, and test nothing themselves.
_BYSTANDERS = """
cd source . export set echo printf cat ls head tail grep rg tee sed awk wc sort true git rm mkdir cp mv sleep apiproof
"""
_OPTIONS_THAT_RUN_NOTHING = ("--collect-only", "--co", "--help", "-h", "--version")
_OPTIONS_THAT_RUN_LESS = ("-k", "-m", "-t", "--deselect", "--ignore", "--grep", *_OPTIONS_THAT_RUN_NOTHING)

_WENT_WRONG = (
    r"(?m)^Traceback \(most|^(?:FAILED|ERROR|not ok|E   )|\b[1-9]\d* (?:failed|failing|errors?)\b"
    r"|^ +at .*:\d+:\d+|^Node\.js v|^# fail [1-9]|^\w*Error\b.*: "
)
_RAN_NOTHING = r"(?m)no tests (?:ran|found)|^Ran 0 tests|^# pass 0\b|^[= ]*\d+ (?:skipped|deselected)(?!.*passed)"
_TESTS_PASSED = r"(?m)\b[1-9]\d* (?:passed|passing)\b|^OK\b|^. pass [1-9]"
_TESTS_SKIPPED = r"\b(\d{1,6}) (?:skipped|xfailed|pending)\b"

_RUNS_INLINE_CODE = r"\b(?:python[\d.]*|node) +(?:-\w+ +)*?(?:-[ce] |-? *<<)"
_INLINE = "<inline>"  # stands for the program's name when the code is given in the command
_INLINE_BOILERPLATE = "import require print console log python node venv bin"

# How many characters are read, so that a long text cannot make a hook slow.
OUTPUT_TAIL = 100_000
_SUMMARY_TAIL = 4000
_TOTALS_TAIL = 500
_COMMAND_HEAD = 2000
_INLINE_CODE_HEAD = 4000
_TEST_FILE_HEAD = 20_000


class Run(Struct):
    """One run of a command. It is plain data, so that a failed run can be saved until a later one mends it."""

    words: list[str]  # the program that did the work, and its arguments
    cwd: str
    terms: set[str]  # the keywords of inline code
    skipped: int  # how many tests
    has_passed: bool | None  # None if that cannot be told, or if nothing ran
    is_masked: bool  # the exit status was another program's, as in `pytest | tail`

    @property
    def is_inline(self) -> bool:
        return self.words == [_INLINE]

    def repeats(self, earlier: Run, package: str) -> bool:
        """Whether this runs at least what the earlier run did, which failed in that package."""
        if not self._covers_folder(earlier.cwd) or self.words[:1] != earlier.words[:1]:
            return False
        if self.skipped > earlier.skipped:
            return False
        if self.is_inline:
            return self._repeats_inline_code(earlier, package)
        if self.words[0] == package:
            # The package's own tool is mended by changing its arguments, so only the subcommand must stay.
            return self.words[1:2] == earlier.words[1:2]
        return self._repeats_arguments(earlier)

    def _covers_folder(self, folder: str) -> bool:
        """A test runner with no arguments also runs the tests in the folders below."""
        if self.cwd == folder:
            return True
        return _runs_tests(self.words) and len(self.words) == 1 and files.is_within(folder, self.cwd)

    def _repeats_inline_code(self, earlier: Run, package: str) -> bool:
        """It must name the package, and have at least half of the earlier code's other keywords."""
        earlier_terms = earlier.terms - distinctive_words(f"{package} {_INLINE_BOILERPLATE}")
        if not earlier_terms or not distinctive_words(package) <= self.terms:
            return False
        return len(earlier_terms & self.terms) >= len(earlier_terms) / 2

    def _repeats_arguments(self, earlier: Run) -> bool:
        runs_less = any(word.partition("=")[0] in _OPTIONS_THAT_RUN_LESS for word in self.words)
        if runs_less and self.words != earlier.words:
            return False
        operands, earlier_operands = _operands(self.words), _operands(earlier.words)
        if operands == earlier_operands:
            return True
        return _runs_tests(self.words) and _selects_more_tests(operands, earlier_operands)

    def exercises(self, path: str) -> bool:
        """Whether it may have run the file: it names the file or a test of it, or runs all tests in its language."""
        if not self.words or not os.path.isfile(path):
            return False
        stem = os.path.splitext(os.path.basename(path))[0]
        if _runs_tests(self.words):
            return self._tests_language_of(path) and self._may_test(stem)
        if stem in re.split(r"[/.]", self.words[0]):
            return True
        return self.is_inline and distinctive_words(stem) <= self.terms

    def _tests_language_of(self, path: str) -> bool:
        runner = self.words[0]
        if runner in _ANY_LANGUAGE_RUNNERS:
            return True
        return (runner in _PYTHON_TEST_RUNNERS) == path.endswith(".py")

    def _may_test(self, stem: str) -> bool:
        """If test files are named, one of them must mention the module in its name or its text."""
        paths = [operand.partition("::")[0] for operand in _operands(self.words)]
        test_files = [path for path in paths if language_by_name(path)]
        if not test_files:
            return True
        for test_file in test_files:
            text = files.head(os.path.join(self.cwd, test_file), _TEST_FILE_HEAD)
            if stem in f"{test_file} {text}":
                return True
        return False


def parse_run(command: str, output: str, cwd: str, *, exited_well: bool) -> Run:
    programs = _programs(command)
    output = output[-OUTPUT_TAIL:]
    terms = set()
    if re.search(_RUNS_INLINE_CODE, command[:_COMMAND_HEAD]):
        words = [_INLINE]
        terms = distinctive_words(command[:_INLINE_CODE_HEAD])
    else:
        words = _last_working_program(programs)
    is_masked = bool(programs) and _is_bystander(programs[-1][0]) and bool(re.search(r"[|;\n]", command))

    has_passed: bool | None
    if not words:
        has_passed = None
    elif not exited_well or re.search(_WENT_WRONG, output):
        has_passed = False
    elif _ran_nothing(words, output) or (is_masked and _could_hide_failure(words, command, output)):
        has_passed = None
    else:
        has_passed = True
    skipped = sum(int(number) for number in re.findall(_TESTS_SKIPPED, output[-_TOTALS_TAIL:]))
    return Run(words, cwd, terms, skipped, has_passed, is_masked)


def _programs(command: str) -> list[list[str]]:
    """The name and the arguments of each program in the command."""
    programs = []
    for words in shell.simple_commands(command):
        name, arguments = shell.program(words)
        programs.append([name, *arguments])
    return programs


def _last_working_program(programs: list[list[str]]) -> list[str]:
    for words in reversed(programs):
        if words[0] and not _is_bystander(words[0]):
            return _without_interpreter(words)
    return []


def _without_interpreter(words: list[str]) -> list[str]:
    """What `npx vitest` runs is `vitest`. But `node --test` is itself the test runner."""
    if words[0] not in _INTERPRETERS or len(words) == 1 or _runs_tests(words):
        return words
    name, arguments = shell.program(words[1:])
    return [name, *arguments]


def _is_bystander(program: str) -> bool:
    return program in _BYSTANDERS.split()


def _runs_tests(words: list[str]) -> bool:
    if not words:
        return False
    return words[0] in _TEST_RUNNERS or (words[0] in _SCRIPT_RUNNERS and ("test" in words or "--test" in words))


def _ran_nothing(words: list[str], output: str) -> bool:
    if re.search(_RAN_NOTHING, output[-_SUMMARY_TAIL:]):
        return True
    return any(word in _OPTIONS_THAT_RUN_NOTHING for word in words)


def _could_hide_failure(words: list[str], command: str, output: str) -> bool:
    """With no exit status to go by, tests must say that they passed, and other output must not be thrown away."""
    if _runs_tests(words):
        return not re.search(_TESTS_PASSED, output)
    return "/dev/null" in command


def _operands(words: list[str]) -> list[str]:
    return [os.path.normpath(word) for word in words[1:] if not word.startswith("-")]


def _selects_more_tests(operands: list[str], earlier_operands: list[str]) -> bool:
    """No operands select every test, and a folder selects each file in it."""
    if not operands:
        return True
    if not earlier_operands:
        return False
    return all(earlier.startswith(tuple(operands)) for earlier in earlier_operands)
