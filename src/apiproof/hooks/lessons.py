"""What each hook does for lessons. A log that cannot be written changes no answer."""

from __future__ import annotations

import os

from apiproof.gate import rules
from apiproof.gate.wording import TAG
from apiproof.hooks.event import Event
from apiproof.lessons import events, store
from apiproof.lessons.capture import Capture
from apiproof.lessons.lesson import MEMORY, RULE, Lesson
from apiproof.lessons.revisions import in_force
from apiproof.project.project import Project
from apiproof.support import files, home
from apiproof.support.documents import at, string
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from apiproof.gate.judge import Judgement
    from apiproof.source.code import Code

_LIMIT = 2000
_OFFER = "When the task is done, offer to keep it with /apiproof:learn."
_OUTCOME = "apiproof lessons outcome {} --reason TEXT"


def at_start(room: int, event: Event, project: Project) -> str:
    lessons = [lesson for lesson in in_force(project) if lesson.stage in (RULE, MEMORY)]
    return _tell(lessons, room, event, project)


def on_prompt(prompt: str, event: Event, project: Project) -> str:
    from apiproof.briefing.mentions import names_in
    from apiproof.lessons.remarks import remarks

    def note(capture: Capture) -> None:
        for kind, sentence in () if os.environ.get(home.UNATTENDED) else remarks(prompt):
            capture.add(kind, events.USER, text=sentence)

    _capture(note, event, project)
    lessons = in_force(project)
    named = (
        set(names_in(prompt, {name.lower() for it in lessons for name in it.packages}.__contains__)) if lessons else ()
    )
    return _tell([it for it in lessons if any(name.lower() in named for name in it.packages)], _LIMIT, event, project)


def on_read(path: str, code: Code, event: Event, project: Project) -> str:
    return _tell([lesson for lesson, _ in rules.about(path, code, project)], _LIMIT, event, project)


def on_judgement(file: str, judgement: Judgement, denies: bool, room: int, event: Event, project: Project) -> str:
    def note(capture: Capture) -> None:
        for match in judgement.lesson_matches:
            if match.lines:
                capture.violated(match.lesson, file)
            elif match.is_kept and not denies:
                capture.complied(match.lesson, file, is_applied=match.is_applied)
        capture.shown([it.lesson for it in judgement.lesson_matches if it.findings(file)])
        for finding in judgement.findings[:5] if denies else ():
            key = f"{finding.code} {finding.key}"
            capture.add(events.DENIAL, said=finding.message, package=finding.package.name, file=file, key=key)

    _capture(note, event, project)
    untold = [it.lesson for it in judgement.lesson_matches if (file or it.lines) and not it.findings(file)]
    return _tell(untold, min(room, _LIMIT), event, project)


def after_command(command: str, event: Event, project: Project) -> str:
    response = [string(at(event.payload, "tool_response", key)) for key in ("stdout", "stderr")]
    output = "\n".join([*response, string(event.payload.get("error"))])
    said = []

    def note(capture: Capture) -> None:
        fixes, checked = capture.ran(command, output, event.cwd, exited_well=event.name == "PostToolUse")
        known = {lesson.key for lesson in in_force(project)} if fixes else ()
        for fix in (fix for fix in fixes if fix["key"] not in known):
            is_repeat = not event.memory.is_new_in(project.root, f"fixed {fix['key']}")
            if is_repeat and event.memory.is_new_to_user(f"offered {fix['key']}"):
                said.append(f"{TAG} This mistake with {fix['package']} has been made and mended before. {_OFFER}")
        for name in (name for name in checked if event.memory.is_new_to_user(f"asked about {name}")):
            said.append(f"{TAG} If this run's result was down to the lesson {name}, say how: {_OUTCOME.format(name)}")

    if not event.payload.get("is_interrupt") and not at(event.payload, "tool_response", "backgroundTaskId"):
        _capture(note, event, project)
    return "\n".join(said[:3])


def _tell(lessons: list[Lesson], room: int, event: Event, project: Project) -> str:
    text, shown = rules.told(lessons, event.memory.is_new, room)
    if shown or event.name == "SessionStart":
        _capture(lambda capture: capture.shown(shown), event, project)
    return text


def _capture(note: Callable[[Capture], None], event: Event, project: Project) -> None:
    if not project.remember(store.is_on, project):
        return
    try:
        if not os.path.exists(f"{store.folder(project)}/heard/{event.name}"):
            files.write(store.path(project, f"heard/{event.name}"), b"", durable=False)
        with Capture(
            project, events.conversation(event.payload.get("session_id")), event.memory.place("lessons")
        ) as it:
            note(it)
    except (OSError, Undecided):
        return
