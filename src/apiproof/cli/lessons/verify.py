from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from enum import Enum

from apiproof.cli.lessons.loading import load_revisions
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import print_json
from apiproof.lessons import checking, revisions
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project
from apiproof.proofs.runner import TIMEOUT
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line


class _Result(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    COULD_NOT_RUN = "could not run"


@dataclass(frozen=True)
class _Row:
    id: str
    result: _Result
    detail: str


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A proof or a command is code, and is run. Exit status: 0 all hold, 1 one does not, 2 could not run."
    )
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: every candidate, lesson and rule")
    timeout_option(parser, TIMEOUT, "for each check")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    stored = load_revisions(project)
    if options.lessons:
        lessons = [stored.get_latest(name) for name in options.lessons]
    else:
        lessons = [lesson for lesson in stored.latest().values() if lesson.check and not lesson.state]
    rows = [_verify(lesson, project, options.timeout) for lesson in lessons]
    if options.json:
        print_json([{"id": row.id, "result": row.result.value, "detail": row.detail} for row in rows])
    elif rows:
        for row in rows:
            print(one_line(f"{row.id} {row.result.value}: {row.detail}.", limit=1000))
    else:
        print("There is nothing to verify.")
    return _exit_code(rows)


def _verify(lesson: Lesson, project: Project, timeout: float) -> _Row:
    try:
        fault = checking.find_fault(lesson, project, timeout)
        saved = _save_result(lesson, project, has_passed=not fault)
    except Undecided as cause:
        return _Row(lesson.id, _Result.COULD_NOT_RUN, str(cause))
    if fault:
        return _Row(lesson.id, _Result.FAILS, fault)
    return _Row(lesson.id, _Result.HOLDS, f"its stage is {saved.stage}")


def _save_result(checked: Lesson, project: Project, *, has_passed: bool) -> Lesson:
    """A check may take long, so it runs without the lock, and the lesson is read again here."""
    with revisions.lock(project):
        lesson = Revisions(project).get_latest(checked.id)
        if lesson.digest != checked.digest:
            raise Undecided("it changed while its check ran")
        lesson = checking.after_passing(lesson, project) if has_passed else checking.after_failing(lesson)
        revisions.save(project, lesson)
    return lesson


def _exit_code(rows: list[_Row]) -> int:
    results = {row.result for row in rows}
    if _Result.FAILS in results:
        return 1
    if _Result.COULD_NOT_RUN in results:
        return 2
    return 0
