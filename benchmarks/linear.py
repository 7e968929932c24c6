"""Awkward texts for each scanner and for what hooks read, at two sizes. Exits 1 if time grows faster than size."""

from __future__ import annotations

import gc
import json
import sys
import tempfile
import time
from collections.abc import Callable

from measure import CHECKOUT

sys.path.insert(0, str(CHECKOUT / "src"))
from apiproof.briefing.mentions import names_in
from apiproof.calls.python.outline import outline
from apiproof.lessons import capture, failures, remarks, runs, words
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.proofs.secrets import Secrets
from apiproof.source import code, uses
from apiproof.source.javascript import tokens
from apiproof.source.python.imports import parse
from apiproof.source.shell import installs

Work = Callable[[str], object]

SIZE, TIMES = 6000, 10  # both sizes are under the limits past which text is cut or not parsed
WORST_ALLOWED = 15  # times as long
SECONDS_PER_MEASUREMENT = 0.04
ATTEMPTS = 4

# Each text is one of these pieces, repeated.
DEFINITIONS = ("def f():pass\n", "class A(A):pass\n", "a=b\n")
PYTHON = ("import a\n", "import a\nx = a.b\n", "from a import (", "import '''\\", " ", "try:import a\nexcept:pass\n")
SCRIPT = ('require("a/b");', "import {", "import(/*", "<a>import ", "`${import ", "/[import ", "export a from ")
MARKUP = ("<script>", "<a b='", "{{", "<!--", "{`", "---\n", "<a {b} ", "<a :b='c' ", "{a}", "a ")
OUTPUT = ("a", " ", "\n", "a.", "Error", "  at (", 'File "', "token=1", "eyJ-", "://a", "curl ", "no, ")


def scan(name: str, text: str) -> None:
    scanned = code.code_in(name, text, len(text))
    assert scanned
    scanned.references()
    uses.on_line(scanned, text.count("\n") + 1, scanned.imports())


def scan_notebook(text: str) -> None:
    scan("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": text}]}))


def read_prompt(text: str) -> None:
    remarks.remarks(text)
    words.is_an_instruction(text)
    list(names_in(text, bool))


def subjects(project: Project) -> dict[str, tuple[Work, tuple[str, ...]]]:
    """What is timed, and the pieces that it is timed on."""
    package, secrets = Package("pypi", "a", "a"), Secrets()
    return {
        "Python": (lambda text: scan("a.py", text + "import a\n"), PYTHON),
        "notebook": (scan_notebook, PYTHON),
        "outline": (lambda text: outline(text.encode(), "a", True), DEFINITIONS),
        "TSX": (lambda text: scan("a.tsx", text + '\nimport "a"'), SCRIPT),
        "Vue": (lambda text: scan("a.vue", text), MARKUP),
        "Astro": (lambda text: scan("a.astro", text), MARKUP),
        "TSX tokens": (lambda text: list(tokens.tokenize(text, "jsx")), SCRIPT),
        "Vue tokens": (lambda text: list(tokens.tokenize(f"<template>{text}", "vue")), MARKUP),
        "Svelte tokens": (lambda text: list(tokens.tokenize(text, "svelte")), MARKUP),
        "command": (lambda text: installs.installs_in(f"pip install a <<A\n{text}"), ("\n", " ", "A ")),
        "result": (lambda text: runs.parse_run("pytest", text, project.root, exited_well=True), OUTPUT),
        "failure": (lambda text: failures.failure_in(text, project, project.root, capture.read_now), OUTPUT),
        "error": (lambda text: failures.Failure(package, text).key, OUTPUT),
        "secrets": (lambda text: secrets.redact_fully(text + "("), OUTPUT),
        "prompt": (read_prompt, OUTPUT),
    }


def processor_seconds(work: Work, text: str) -> float:
    """For one call. Calls are repeated, since the processor's clock may tick only every few milliseconds."""
    gc.collect()
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS_PER_MEASUREMENT:
        parse.cache_clear()
        work(text)
        calls += 1
    return spent / calls


def slowdown(work: Work, piece: str) -> float:
    """How many times as long the larger text takes. A bad result is measured again, since it may be noise."""
    text = piece * (SIZE // len(piece))
    best = float("inf")
    for _ in range(ATTEMPTS):
        best = min(best, processor_seconds(work, text * TIMES) / processor_seconds(work, text))
        if best <= WORST_ALLOWED:
            break
    return best


def main() -> int:
    gc.disable()  # as in the hook
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name, (work, pieces) in subjects(Project.around(folder)).items():
            times, piece = max((slowdown(work, piece), piece) for piece in pieces)
            print(f"{name:14}{times:5.1f} times as long for {TIMES} times as much {piece!r}", flush=True)
            worst = max(worst, times)
    return 1 if worst > WORST_ALLOWED else 0


if __name__ == "__main__":
    sys.exit(main())
