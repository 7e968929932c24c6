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
from apiproof.lessons import failures, remarks, runs, words
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.proofs.secrets import Secrets
from apiproof.source import code, uses
from apiproof.source.python import imports as python
from apiproof.source.shell import installs

SIZE, TIMES, MOST = 6000, 10, 15  # both sizes are under the limits past which text is cut or not parsed
PYTHON = ("import a\n", "import a\nx = a.b\n", "from a import (", "import '''\\", " ", "try:import a\nexcept:pass\n")
SCRIPT = ('require("a/b");', "import {", "import(/*", "<a>import ", "`${import ", "/[import ", "export a from ")
MARKUP = ("<script>", "<a b='", "{{", "<!--", "{`", "---\n", "<a {b} ")
OUTPUT = ("a", " ", "\n", "a.", "Error", "  at (", 'File "', "token=1", "eyJ-", "://a", "curl ", "no, ")


def scan(name: str, text: str) -> object:
    found = code.code_in(name, text, len(text))
    return found and (found.references(), uses.on_line(found, text.count("\n") + 1, found.imports()))


def subjects(project: Project) -> dict[str, tuple[Callable[[str], object], tuple[str, ...]]]:
    package, secrets = Package("pypi", "a", "a"), Secrets()
    return {
        "Python": (lambda text: scan("a.py", text + "import a\n"), PYTHON),
        "notebook": (lambda it: scan("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": it}]})), PYTHON),
        "outline": (lambda text: outline(text.encode(), "a", True), ("def f():pass\n", "class A(A):pass\n", "a=b\n")),
        "TSX": (lambda text: scan("a.tsx", text + '\nimport "a"'), SCRIPT),
        "Vue": (lambda text: scan("a.vue", text), MARKUP),
        "Astro": (lambda text: scan("a.astro", text), MARKUP),
        "command": (lambda text: installs.installs_in(f"pip install a <<A\n{text}"), ("\n", " ", "A ")),
        "result": (lambda text: runs.ran("pytest", text, project.root, exited_well=True), OUTPUT),
        "failure": (lambda text: failures.failure_in(text, project, project.root), OUTPUT),
        "error": (lambda text: failures.Failure(package, text).key, OUTPUT),
        "secrets": (lambda text: secrets.redact_fully(text + "("), OUTPUT),
        "prompt": (lambda it: (remarks.remarks(it), words.is_an_instruction(it), list(names_in(it, bool))), OUTPUT),
    }


def seconds(work: Callable[[str], object], text: str) -> float:
    """Of the processor, for one call. Calls are repeated, since its clock may tick only every few milliseconds."""
    gc.collect()
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < 0.04:
        python.parse("1"), python.parse("2")  # the last two trees are kept
        work(text)
        calls += 1
    return spent / calls


def ratio(work: Callable[[str], object], piece: str) -> float:
    """One that is over the limit is measured again: noise passes, and a square does not."""
    text, best = piece * (SIZE // len(piece)), float("inf")
    for _ in range(4):
        if (best := min(best, seconds(work, text * TIMES) / seconds(work, text))) <= MOST:
            break
    return best


def main() -> int:
    gc.disable()  # as in the hook
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name, (work, pieces) in subjects(Project.around(folder)).items():
            times, piece = max((ratio(work, piece), piece) for piece in pieces)
            print(f"{name:10}{times:5.1f} times as long for {TIMES} times as much {piece!r}", flush=True)
            worst = max(worst, times)
    return int(worst > MOST)


if __name__ == "__main__":
    sys.exit(main())
