"""What leaves the private store of lessons is a person's decision, in every mode."""

from __future__ import annotations

from apiproof.gate.wording import TAG
from apiproof.hooks.event import Answer, Event
from apiproof.project.project import Project
from apiproof.support import libraries
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

_WISHES = {
    "approve": "approve, for the whole team",
    "dismiss": "dismiss",
    "retire": "retire",
    "export": "export approved lessons",
}
_LEAVING = "their text, with their authors' and approvers' email addresses. --dry-run shows exactly what would leave"


def needs_asking(arguments: list[str]) -> bool:
    if arguments[0] == "init":
        return "--lessons" in arguments
    return arguments[0] == "lessons" and "".join(arguments[1:2]) in _WISHES and "--dry-run" not in arguments


def ask(calls: list[list[str]], event: Event) -> tuple[Answer, list[str]]:
    """The question, and what a yes would be a yes to: for an approval, the revision that the question shows."""
    lines, about = [], []
    for arguments in calls:
        if arguments[0] == "init":
            lines.append("switch lessons on, which keeps some of your words and failed commands in .ll/lessons/")
            continue
        shown, digest = _subject(arguments[2:], event) if arguments[1] != "export" else (_LEAVING, "")
        lines.append(f"{_WISHES[arguments[1]]}: {shown or one_line(' '.join(arguments[2:]))}")
        about.append(f"{arguments[1]} {digest}".strip())
    return Answer(decision="ask", reason=f"{TAG} The agent wants to {'; and to '.join(lines)}"), about


def _subject(arguments: list[str], event: Event) -> tuple[str, str]:
    try:
        libraries.load()
        from apiproof.lessons import skills
        from apiproof.lessons.revisions import Revisions
        from apiproof.support.text import digest

        project = Project.around(event.cwd)
        lessons, held = Revisions(project).latest(), skills.held(project)
    except Undecided:
        return "", ""
    for name in arguments:
        if lesson := lessons.get(name.lower()):
            check = one_line("; ".join(f"{key}: {text}" for key, text in lesson.check.items()), 600)
            return f"{lesson.line[2:]} ({check}) Revision {lesson.digest[:12]}", lesson.digest
        if name in held:
            return f"the skill {name}: {one_line(held[name], 1500)}", digest(held[name])
    return "", ""
