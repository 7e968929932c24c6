"""What each hook does for lessons: it tells the agent those that apply, and logs what happened."""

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

_LESSONS_LIMIT = 2000  # characters in one message
_MOST_LOGGED_DENIALS = 5
_MOST_REMINDERS = 3
_OFFER_TO_LEARN = "When the task is done, offer to keep it with /apiproof:learn."


def at_start(room: int, event: Event, project: Project) -> str:
    lessons = [lesson for lesson in in_force(project) if lesson.stage in (RULE, MEMORY)]
    return _tell(lessons, room, event, project)


def on_prompt(prompt: str, event: Event, project: Project) -> str:
    _log(event, project, lambda capture: _log_remarks(capture, prompt))
    return _tell(_lessons_for_prompt(prompt, project), _LESSONS_LIMIT, event, project)


def on_read(path: str, code: Code, event: Event, project: Project) -> str:
    lessons = [in_scope.lesson for in_scope in rules.lessons_for_file(path, code, project)]
    return _tell(lessons, _LESSONS_LIMIT, event, project)


def on_judgement(file: str, judgement: Judgement, room: int, event: Event, project: Project) -> str:
    """`file` is empty for a shell command, which gets only the lessons that it breaks."""
    lessons = []
    for match in judgement.lesson_matches:
        if match.breaks_a_rule:  # its finding already tells it
            continue
        if file or match.broken_lines:
            lessons.append(match.lesson)
    return _tell(lessons, min(room, _LESSONS_LIMIT), event, project)


def log_judgement(file: str, judgement: Judgement, event: Event, project: Project, *, is_denied: bool) -> None:
    _log(event, project, lambda capture: _log_matches_and_denials(capture, file, judgement, is_denied))


def after_command(event: Event, project: Project) -> str:
    """Log the command's result, and remind the agent of what could be learnt from it."""
    has_ended = not event.payload.get("is_interrupt") and not at(event.payload, "tool_response", "backgroundTaskId")
    if not has_ended:
        return ""
    reminders: list[str] = []
    _log(event, project, lambda capture: reminders.extend(_log_run(capture, event, project)))
    return "\n".join(reminders[:_MOST_REMINDERS])


def _lessons_for_prompt(prompt: str, project: Project) -> list[Lesson]:
    from apiproof.briefing.mentions import names_in

    lessons = in_force(project)
    if not lessons:
        return []
    known_names = set()
    for lesson in lessons:
        known_names |= _package_names(lesson)
    mentioned = set(names_in(prompt, lambda name: name in known_names))
    return [lesson for lesson in lessons if mentioned & _package_names(lesson)]


def _package_names(lesson: Lesson) -> set[str]:
    return {name.lower() for name in lesson.packages}


def _tell(lessons: list[Lesson], room: int, event: Event, project: Project) -> str:
    selected = rules.select_lessons(lessons, event.memory.mark_if_new_in_context, room)
    if selected or event.name == "SessionStart":  # a start is always logged, to show that its hook runs
        _log(event, project, lambda capture: capture.shown(selected))
    return rules.lessons_message(selected)


def _log(event: Event, project: Project, write: Callable[[Capture], None]) -> None:
    """Call `write` with the open log, if logging is on. A log that cannot be written changes no answer."""
    if not store.is_on(project):
        return
    try:
        hook_has_run = f"heard/{event.name}"
        if not os.path.exists(f"{store.folder(project)}/{hook_has_run}"):
            files.write(store.path(project, hook_has_run), b"", durable=False)
        conversation = events.conversation(event.payload.get("session_id"))
        with Capture(project, conversation, event.memory.path("lessons")) as capture:
            write(capture)
    except (OSError, Undecided):
        return


def _log_remarks(capture: Capture, prompt: str) -> None:
    if not os.environ.get(home.UNATTENDED):  # or no person wrote the prompt
        capture.log_prompt(prompt)


def _log_matches_and_denials(capture: Capture, file: str, judgement: Judgement, is_denied: bool) -> None:
    for match in judgement.lesson_matches:
        if match.broken_lines:
            capture.violated(match.lesson, file)
        elif match.is_kept and not is_denied:
            capture.complied(match.lesson, file, is_applied=match.is_applied)
    capture.shown([match.lesson for match in judgement.lesson_matches if match.breaks_a_rule])
    if is_denied:
        for finding in judgement.findings[:_MOST_LOGGED_DENIALS]:
            key = f"{finding.code} {finding.key}"
            capture.add(events.DENIAL, own_text=finding.message, package=finding.package.name, file=file, key=key)


def _log_run(capture: Capture, event: Event, project: Project) -> list[str]:
    """Returns the reminders for the agent."""
    stdout = string(at(event.payload, "tool_response", "stdout"))
    stderr = string(at(event.payload, "tool_response", "stderr"))
    output = "\n".join([stdout, stderr, string(event.payload.get("error"))])
    fixes, checked_lessons = capture.log_command(
        event.command, output, event.cwd, exited_well=event.name == "PostToolUse"
    )
    reminders = []
    for fix in fixes:
        if _mark_fix(fix["key"], event, project):
            reminders.append(
                f"{TAG} This mistake with {fix['package']} has been made and mended before. {_OFFER_TO_LEARN}"
            )
    for name in checked_lessons:
        if event.memory.mark_if_new_in_session(f"asked about {name}"):
            command = f"apiproof lessons outcome {name} --reason TEXT"
            reminders.append(f"{TAG} If this run's result was down to the lesson {name}, say how: {command}")
    return reminders


def _mark_fix(key: str, event: Event, project: Project) -> bool:
    """Returns whether to offer it as a lesson: once in a conversation, if it is a repeat and no lesson yet."""
    if any(lesson.key == key for lesson in in_force(project)):
        return False
    is_first = event.memory.mark_if_new_in_project(project.root, f"fixed {key}")
    return not is_first and event.memory.mark_if_new_in_session(f"offered {key}")
