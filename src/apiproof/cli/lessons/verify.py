from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import print_json
from apiproof.lessons import checking, revisions
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project
from apiproof.proofs.runner import TIMEOUT
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A proof or a command is code, and is run. Exit status: 0 all hold, 1 one does not, 2 could not run."
    )
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: every candidate, lesson and rule")
    timeout_option(parser, TIMEOUT, "for each check")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    found = shared.open_shelf(project)
    every = [lesson for lesson in found.latest().values() if lesson.check and not lesson.state]
    rows = [_verify(lesson, project, options.timeout) for lesson in list(map(found.get, options.lessons)) or every]
    if options.json:
        print_json(rows)
    else:
        lines = (one_line(f"{it['id']} {it['result']}: {it['detail']}.", 1000) for it in rows)
        print("\n".join(lines) or "There is nothing to verify.")
    results = {row["result"] for row in rows}
    return 1 if "fails" in results else 2 * ("could not run" in results)


def _verify(lesson: Lesson, project: Project, timeout: float) -> dict[str, str]:
    try:
        fault = checking.fault(lesson, project, timeout)
        with revisions.lock(project):
            now = Revisions(project).get(lesson.id)
            if now.digest != lesson.digest:
                raise Undecided("it changed while its check ran")
            revisions.save(project, now := checking.failed(now) if fault else checking.passed(now, project))
    except Undecided as cause:
        return {"id": lesson.id, "result": "could not run", "detail": str(cause)}
    return {"id": lesson.id, "result": "fails" if fault else "holds", "detail": fault or f"its stage is {now.stage}"}
