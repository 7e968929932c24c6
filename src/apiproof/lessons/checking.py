"""Runs a lesson's check. The receipt is for the lesson's bytes, and for those of the files that its command names."""

from __future__ import annotations

import os
import re
import shlex
import time

from apiproof.lessons import patterns
from apiproof.lessons.lesson import CONFIDENT, Lesson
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

_AS_A_PROOF = '''import subprocess


def test_command():
    """the command exits 0"""
    assert subprocess.run({words!r}).returncode == 0
'''


def fault(lesson: Lesson, project: Project, timeout: float) -> str | None:
    """Why the check does not hold. Raises if it could not be decided."""
    if lesson.has_pattern:
        return in_examples(lesson)
    if "command" in lesson.check:
        proof = Proof(_AS_A_PROOF.format(words=_words(lesson)), ".py", project.root)
    elif "proof" in lesson.check:
        proof = Proof(lesson.check["proof"], lesson.check["suffix"], project.root)
        proof = with_packages(proof, lesson.packages, project)
    else:
        raise Undecided("it has no check")
    run = run_proof(proof, project, proof.environment(project), timeout)
    worst = next((claim for claim in run.claims if claim.result == FAIL), None)
    if worst and not run.problem:
        return f"{worst.claim}: {worst.observed}"
    if undecided := [f"{it.claim}: {it.observed}" for it in run.claims if it.result != PASS] or run.problem:
        raise Undecided(undecided if isinstance(undecided, str) else undecided[0])
    return None


def in_examples(lesson: Lesson) -> str | None:
    """Nothing is run for this."""
    if not _flags(lesson, lesson.check["flag"]):
        return "the pattern does not flag the example that it must"
    return "the pattern flags the example that it must pass" if _flags(lesson, lesson.check["pass"]) else None


def passed(lesson: Lesson, project: Project) -> Lesson:
    """A replay restores confidence that was once earned, and earns none."""
    named = (word.partition("::")[0] for word in _words(lesson)) if "command" in lesson.check else ()
    own = [name for name in named if not os.path.isabs(name) and os.path.isfile(f"{project.root}/{name}")]
    receipt = {"": lesson.digest, **{name: digest(files.peek(f"{project.root}/{name}")) for name in own}}
    base = None if lesson.base is None else CONFIDENT * lesson.trust
    return lesson.replace(receipt=receipt, holds=True, base=base, validated=time.time())


def failed(lesson: Lesson) -> Lesson:
    base = None if lesson.confidence is None else lesson.confidence / 2
    return lesson.replace(receipt=None, holds=False, base=base, validated=time.time())


def _words(lesson: Lesson) -> list[str]:
    try:
        words = shlex.split(lesson.check["command"])
    except ValueError as error:
        raise Undecided(f"its command cannot be read: {error}") from None
    if not words or {"|", "||", "&&", ";", ">"} & set(words):
        raise Undecided("its command must be one program with its arguments, since no shell runs it")
    return words


def _flags(lesson: Lesson, example: str) -> bool:
    if "prefix" in lesson.check:
        return patterns.in_command(lesson.check["prefix"], shell.simple_commands(example))
    modules = {name for package in lesson.packages for name in (package, *well_known.other_names(package))}
    if re.search(r"""\bfrom ['"]|\brequire\(|^import ['"]""", example):
        return bool(patterns.in_code(lesson.check, Code("typescript", (example,)), modules))
    top = lesson.check.get("name", lesson.packages[0] if lesson.packages else "").partition(".")[0]
    text = f"import {top}\n{example}" if top.isidentifier() and "import " not in example else example
    if python.parse(text) is None:
        raise Undecided("an example is neither Python, nor JavaScript with its import")
    return bool(patterns.in_code(lesson.check, Code("python", (text,)), modules))
