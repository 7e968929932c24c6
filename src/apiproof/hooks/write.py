"""Before a Write, an Edit or a NotebookEdit: warn, deny, ask, or say nothing."""

from __future__ import annotations

import re

from apiproof.gate import wording
from apiproof.gate.judge import adds_a_package, judge
from apiproof.hooks.decision import decide
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.project.root import HOME
from apiproof.source.change import Change, change_from, new_text
from apiproof.source.code import may_be_code
from apiproof.support import home
from apiproof.support.errors import OutOfTime, Undecided


def answer(event: Event) -> Answer:
    path = event.file()
    if any(f"/{HOME}/" in each.lower() for each in (path or "", event.typed_file())):
        from apiproof.hooks import guard

        if refusal := guard.before_write(event):
            return refusal
    project = event.project_of(path) if path and may_be_code(path) else None
    if not path or not project:
        return SILENCE
    change = None
    try:
        change = _change(event, path, project)
        if change is None:
            return SILENCE
        project.require_config()
        return decide(project.relative(path), judge(change, project, event.budget), event, project)
    except OutOfTime as error:
        return _not_judged(str(error), None, event, project)
    except Undecided as error:
        return _not_judged(str(error), change, event, project)
    except Exception:
        return _not_judged(home.log_bug(), change, event, project)


def _change(event: Event, path: str, project: Project) -> Change | None:
    try:
        return change_from(path, event.tool, event.arguments)
    except Undecided as error:
        raise Undecided(f"{project.relative(path)} {error}") from None


def _not_judged(reason: str, change: Change | None, event: Event, project: Project) -> Answer:
    message = wording.not_judged(reason)
    if project.config.mode == BLOCK:
        return Answer(decision="ask", reason=message) if _may_add_a_package(change, event, project) else SILENCE
    return Answer(message, message) if event.memory.is_new_to_user(reason) else SILENCE


def _may_add_a_package(change: Change | None, event: Event, project: Project) -> bool:
    """Exactly, if the file can still be scanned; otherwise by the words that an import needs."""
    try:
        if change:
            return adds_a_package(change, project, event.budget)
    except (Exception, OutOfTime):
        pass
    return bool(re.search(r"import|require|\bfrom\s*['\"]", new_text(event.arguments)))
