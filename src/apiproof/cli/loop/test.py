from __future__ import annotations

import os
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter

from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.loops.library import Library
from apiproof.loops.testing.outcome import FAIL, PASS, SKIP, Check
from apiproof.project.project import Project
from apiproof.support import libraries
from apiproof.support.text import one_line

_LAYERS = "1 what states hand on, 2 scenarios, 3 the project's recent imports, 4 crashes, 5 all, with the report"


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Shell actions really run, in the copy. Exit status: 0 PASS, 1 FAIL."
    parser.add_argument("loop", nargs="?", metavar="NAME|FILE", help="default: every loop")
    parser.add_argument("--layer", type=int, choices=range(1, 6), default=5, metavar="N", help=_LAYERS)
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    libraries.load()
    from apiproof.loops.testing.layers import Layers
    from apiproof.loops.testing.scratch import Scratch

    library = Library(project.root)
    paths = [library.path_of(name) for name in ([options.loop] if options.loop else sorted(library.paths))]
    checks = []
    with tempfile.TemporaryDirectory(prefix="apiproof-", ignore_cleanup_errors=True) as folder:
        scratch = Scratch(project.root, f"{os.path.realpath(folder)}/project")
        os.environ["APIPROOF_CLAUDE"] = f"{folder}/no-client-in-a-loop-test"  # for the commands in shell actions
        for path in paths:
            for check in Layers(path, project, scratch).checks(range(1, 5) if options.layer == 5 else [options.layer]):
                checks.append(check)
                if not options.json:
                    print("\n".join(_lines(check)), flush=True)
    counts = Counter(check.result for check in checks)
    if options.json:
        print_json(
            [{**it.fields(), "result": it.result, "faults": [each.fields() for each in it.faults]} for it in checks]
        )
    else:
        print(
            f"\n{FAIL if counts[FAIL] else PASS}: {counts[PASS]} passed, {counts[FAIL]} failed, {counts[SKIP]} skipped."
        )
    return int(counts[FAIL] > 0)


def _lines(check: Check) -> list[str]:
    heading = f"{check.result} {check.loop}, layer {check.layer}: {check.name}" + f" ({check.skipped})" * bool(
        check.skipped
    )
    details = (
        f"  {key + ':':12}{one_line(text, 600)}" for fault in check.faults for key, text in fault.fields().items()
    )
    return [one_line(heading), *details]
