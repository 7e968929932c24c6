"""Runs a lesson's check, and gives the lesson a receipt if it passes."""

from __future__ import annotations

import os
import re
import shlex
import time

from apiproof.lessons import patterns
from apiproof.lessons.lesson import FULL_CONFIDENCE, REVISION_IN_RECEIPT, Lesson
from apiproof.packages.python import well_known
from apiproof.project.project import Project
from apiproof.proofs.proof import Proof, with_packages
from apiproof.proofs.runner import run_proof
from apiproof.registry.record import FAIL, PASS
from apiproof.source.code import Code
from apiproof.source.python import imports as python
from apiproof.source.shell import commands as shell
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

_COMMAND_AS_PROOF = '''import subprocess


def test_command():
    """the command exits 0"""
    assert subprocess.run({words!r}).returncode == 0
'''
_SHELL_OPERATORS = {"|", "||", "&&", ";", ">"}
_JAVASCRIPT_IMPORT = r"""\bfrom ['"]|\brequire\(|^import ['"]"""


def find_fault(lesson: Lesson, project: Project, timeout: float) -> str | None:
    """Why the check does not hold, or None if it does. Raises Undecided if the run shows neither."""
    if lesson.has_pattern:
        return problem_in_examples(lesson)
    proof = _as_proof(lesson, project)
    run = run_proof(proof, project, proof.environment(project), timeout)
    for claim in run.claims:
        if claim.result == FAIL and not run.problem:
            return f"{claim.claim}: {claim.observed}"
    for claim in run.claims:
        if claim.result != PASS:
            raise Undecided(f"{claim.claim}: {claim.observed}")
    if run.problem:
        raise Undecided(run.problem)
    return None


def problem_in_examples(lesson: Lesson) -> str | None:
    """Tries the lesson's pattern on its two examples. No code is run."""
    if not _pattern_flags(lesson, lesson.check["flag"]):
        return "the pattern does not flag the example that it must"
    if _pattern_flags(lesson, lesson.check["pass"]):
        return "the pattern flags the example that it must pass"
    return None


def after_passing(lesson: Lesson, project: Project) -> Lesson:
    """A passing check restores confidence that the lesson once earned. It does not earn any."""
    base = None if lesson.base is None else FULL_CONFIDENCE * lesson.trust
    return lesson.replace(receipt=_receipt(lesson, project), holds=True, base=base, validated=time.time())


def after_failing(lesson: Lesson) -> Lesson:
    confidence = lesson.confidence
    base = None if confidence is None else confidence / 2
    return lesson.replace(receipt=None, holds=False, base=base, validated=time.time())


def _receipt(lesson: Lesson, project: Project) -> dict[str, str]:
    """The digests of the lesson, and of each of the project's files that its command names."""
    receipt = {REVISION_IN_RECEIPT: lesson.digest}
    if "command" not in lesson.check:
        return receipt
    for name in files_named(lesson, project):
        receipt[name] = digest(files.peek(f"{project.root}/{name}"))
    return receipt


def files_named(lesson: Lesson, project: Project) -> list[str]:
    """The project's files that the lesson's command names."""
    names = [word.partition("::")[0] for word in command_words(lesson)]  # pytest names one test as FILE::TEST
    return [name for name in names if not os.path.isabs(name) and os.path.isfile(f"{project.root}/{name}")]


def _as_proof(lesson: Lesson, project: Project) -> Proof:
    if "command" in lesson.check:
        return Proof(_COMMAND_AS_PROOF.format(words=command_words(lesson)), ".py", project.root)
    if "proof" in lesson.check:
        proof = Proof(lesson.check["proof"], lesson.check["suffix"], project.root)
        return with_packages(proof, lesson.packages, project)
    raise Undecided("it has no check")


def command_words(lesson: Lesson) -> list[str]:
    try:
        words = shlex.split(lesson.check["command"])
    except ValueError as error:
        raise Undecided(f"its command cannot be read: {error}") from None
    if not words or not _SHELL_OPERATORS.isdisjoint(words):
        raise Undecided("its command must be one program with its arguments, since no shell runs it")
    return words


def _pattern_flags(lesson: Lesson, example: str) -> bool:
    if "prefix" in lesson.check:
        return patterns.in_command(lesson.check["prefix"], shell.simple_commands(example))
    modules = set(lesson.packages)
    for package in lesson.packages:
        modules.update(well_known.other_names(package))
    return bool(patterns.in_code(lesson.check, _example_as_code(lesson, example), modules))


def _example_as_code(lesson: Lesson, example: str) -> Code:
    """An example in Python may leave out its import. One in JavaScript is recognised by its import."""
    if re.search(_JAVASCRIPT_IMPORT, example):
        return Code("typescript", (example,))
    first_package = lesson.packages[0] if lesson.packages else ""
    module = lesson.check.get("name", first_package).partition(".")[0]
    if module.isidentifier() and "import " not in example:
        example = f"import {module}\n{example}"
    if python.parse(example) is None:
        raise Undecided("an example is neither Python, nor JavaScript with its import")
    return Code("python", (example,))
