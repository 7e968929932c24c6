"""Before and after a shell command."""

from __future__ import annotations

from apiproof.hooks import guard
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.support import files
from apiproof.support.documents import string

LAST_COMMAND = "last-command"  # a file whose time is when the agent's latest one ended


def before(event: Event) -> Answer:
    command = string(event.arguments.get("command"))
    if question := guard.before_shell(event, command):
        return question
    project = event.project_at(event.cwd)
    if not project or project.config.problem or not store.is_used(project):
        return SILENCE
    from apiproof.gate import rules
    from apiproof.gate.judge import Judgement
    from apiproof.hooks.decision import COMMAND, decide

    lesson_matches = rules.on_command(command, project, event.cwd)
    return decide(
        COMMAND,
        Judgement([it for each in lesson_matches for it in each.findings("")], [], lesson_matches),
        event,
        project,
    )


def after(event: Event) -> Answer:
    from apiproof.hooks import install

    files.try_to_write(event.memory.place(LAST_COMMAND), b"")
    guard.after(event)
    answer = install.answer(event) if event.name == "PostToolUse" else SILENCE
    project = event.project_at(event.cwd)
    if not project or not store.is_on(project):
        return answer
    from apiproof.hooks import lessons

    return answer.also(lessons.after_command(string(event.arguments.get("command")), event, project))
