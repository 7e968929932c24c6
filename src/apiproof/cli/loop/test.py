from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict

from apiproof.cli.loop.progress import LINE_LIMIT
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.loops.library import Library
from apiproof.loops.testing.outcome import FAIL, PASS, SKIP, Check
from apiproof.project.project import Project
from apiproof.support import libraries
from apiproof.support.scratch import scratch_folder
from apiproof.support.text import one_line

_ALL_LAYERS = 5
_LAYER_HELP = "1 what states hand on, 2 scenarios, 3 the project's recent imports, 4 crashes, 5 all, with the report"


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Shell actions really run, in the copy. Exit status: 0 PASS, 1 FAIL."
    parser.add_argument("loop", nargs="?", metavar="NAME|FILE", help="default: every loop")
    choices = range(1, _ALL_LAYERS + 1)
    parser.add_argument("--layer", type=int, choices=choices, default=_ALL_LAYERS, metavar="N", help=_LAYER_HELP)
    json_option(parser)


def run(options: Namespace) -> int:
    checks = []
    with closing(_run_checks(Project.checked(), options.loop, options.layer)) as results:
        for check in results:
            checks.append(check)
            if not options.json:
                print("\n".join(_report_lines(check)), flush=True)
    counts = Counter(check.result for check in checks)
    if options.json:
        print_json([{**asdict(check), "result": check.result} for check in checks])
    else:
        verdict = FAIL if counts[FAIL] else PASS
        print(f"\n{verdict}: {counts[PASS]} passed, {counts[FAIL]} failed, {counts[SKIP]} skipped.")
    return 1 if counts[FAIL] else 0


def _run_checks(project: Project, loop_name: str | None, layer: int) -> Generator[Check, None, None]:
    libraries.load()
    from apiproof.loops.testing.layers import Layer, LoopTester
    from apiproof.loops.testing.scratch import Scratch

    library = Library(project.root)
    names = [loop_name] if loop_name else sorted(library.paths)
    paths = [library.path_of(name) for name in names]
    layers = list(Layer) if layer == _ALL_LAYERS else [Layer(layer)]
    with scratch_folder() as folder:
        scratch = Scratch(project.root, f"{folder}/project")
        # An apiproof command in a shell action must not find the real Claude Code.
        os.environ["APIPROOF_CLAUDE"] = f"{folder}/no-client-in-a-loop-test"
        for path in paths:
            yield from LoopTester(path, project, scratch).checks(layers)


def _report_lines(check: Check) -> list[str]:
    heading = f"{check.result} {check.loop}, layer {check.layer}: {check.name}"
    if check.skipped:
        heading += f" ({check.skipped})"
    lines = [one_line(heading)]
    for fault in check.faults:
        for key, text in asdict(fault).items():
            label = f"{key}:"
            lines.append(f"  {label:12}{one_line(text, LINE_LIMIT)}")
    return lines
