"""Before and after a shell command."""

from __future__ import annotations

from apiproof.hooks import guard
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.hooks.memory import LAST_COMMAND
from apiproof.lessons import store
from apiproof.support import files


def before(event: Event) -> Answer:
    if question := guard.before_shell(event):
        return question
    project = event.project_at(event.cwd)
    if not project or project.config.problem or not store.is_used(project):
        return SILENCE
    from apiproof.gate import rules
    from apiproof.gate.judge import Judgement
    from apiproof.hooks.decision import decide

    no_file = ""
    matches = rules.match_command(event.command, project, event.cwd)
    judgement = Judgement(rules.findings(matches, no_file), recorded=[], lesson_matches=matches)
    return decide(no_file, judgement, event, project)


def after(event: Event) -> Answer:
    files.try_to_write(event.memory.path(LAST_COMMAND), b"")
    guard.after_tool_call(event)
    packages_text = ""
    if event.name == "PostToolUse":  # the command succeeded
        from apiproof.hooks import install

        packages_text = install.about_added_packages(event)
    reminders = ""
    project = event.project_at(event.cwd)
    if project and store.is_on(project):
        from apiproof.hooks import lessons

        reminders = lessons.after_command(event, project)
    return Answer.inform(packages_text, reminders)
