"""Asks the user before the agent approves, drops or exports a lesson. That is a person's decision in every mode."""

from __future__ import annotations

from apiproof.gate.wording import TAG
from apiproof.project.project import Project
from apiproof.support import libraries
from apiproof.support.budget import Budget
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest, listed, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.lessons.lesson import Lesson

_ACTIONS = {  # by subcommand of `apiproof lessons`
    "approve": "approve, for the whole team",
    "dismiss": "dismiss",
    "retire": "retire",
    "export": "export approved lessons",
    "extract": "read past conversations",
}
_SWITCH_ON = "switch lessons on, which keeps some of your words and failed commands in .ll/lessons/"
_EXPORTED = "their text, with their authors' and approvers' email addresses. --dry-run shows exactly what would leave"
_EXTRACTED = "it keeps some of your words and failed commands in .ll/lessons/"
_PILOT = "pilot as a rule that only warns, for the whole team"
_SECONDS_FOR_REACH = 3
_MOST_LINES_NAMED = 5


class Request(Struct):
    question: str
    permissions: list[str]  # what a yes would permit; for an approval, only the revision that the question shows


class _Subject(Struct):
    """What a subcommand acts on."""

    description: str
    digest: str = ""


def request_for(calls: list[list[str]], cwd: str) -> Request | None:
    """None if none of these calls of apiproof needs consent."""
    actions = []
    permissions = []
    for command, *arguments in calls:
        if command == "init" and "--lessons" in arguments:
            actions.append(_SWITCH_ON)
        elif command == "lessons" and arguments and arguments[0] in _ACTIONS and "--dry-run" not in arguments:
            subcommand, *names = arguments
            subject = _subject(subcommand, names, cwd)
            action = _ACTIONS[subcommand]
            if subcommand == "approve" and "--pilot" in names:
                subcommand, action = "pilot", _PILOT
            actions.append(f"{action}: {subject.description}")
            permissions.append(f"{subcommand} {subject.digest}".strip())
    if not actions:
        return None
    return Request(f"{TAG} Claude wants to {'; and to '.join(actions)}", permissions)


def _subject(subcommand: str, names: list[str], cwd: str) -> _Subject:
    if subcommand == "export":
        return _Subject(_EXPORTED)
    if subcommand == "extract":
        return _Subject(f"{one_line(' '.join(names)) or 'all of this project'}; {_EXTRACTED}")
    return _lesson_or_skill(names, cwd, with_reach=subcommand == "approve") or _Subject(one_line(" ".join(names)))


def _lesson_or_skill(names: list[str], cwd: str, *, with_reach: bool) -> _Subject | None:
    try:
        libraries.load()
        from apiproof.lessons import skills
        from apiproof.lessons.revisions import Revisions

        project = Project.around(cwd)
        lessons = Revisions(project).latest()
        skill_texts = skills.awaiting_approval(project)
    except Undecided:
        return None
    for name in names:
        if lesson := lessons.get(name.lower()):
            summary = lesson.line[len("- ") :]
            check = one_line("; ".join(f"{key}: {text}" for key, text in lesson.check.items()), 600)
            reach = _describe_reach(lesson, project) if with_reach else ""
            return _Subject(f"{summary} ({check}) Revision {lesson.digest[:12]}{reach}", lesson.digest)
        if name in skill_texts:
            return _Subject(f"the skill {name}: {one_line(skill_texts[name], 1500)}", digest(skill_texts[name]))
    return None


def _describe_reach(lesson: Lesson, project: Project) -> str:
    from apiproof.lessons.reach import reach_of

    reach = reach_of(lesson, project, Budget(_SECONDS_FOR_REACH))
    if reach is None:
        return ""
    places = [f"{flagged.file}:{flagged.line}" for flagged in reach.inside + reach.outside]
    return one_line(f". Today {reach.summary}. {listed(places, _MOST_LINES_NAMED)}", 600)
