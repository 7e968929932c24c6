"""Before a Write, an Edit or a NotebookEdit: warn, deny, ask, or say nothing."""

from __future__ import annotations

import re

from apiproof.gate import wording
from apiproof.gate.judge import adds_a_package, finish, judge
from apiproof.hooks.decision import decide
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.project.root import HOME
from apiproof.source.change import Change, change_from, new_text
from apiproof.source.code import may_be_code
from apiproof.support import home
from apiproof.support.errors import OutOfTime, Undecided

_IMPORT_WORDS = r"import|require|\bfrom\s*['\"]"


def answer(event: Event) -> Answer:
    path = event.real_path()
    if _is_in_home(path) or _is_in_home(event.path_as_given()):
        from apiproof.hooks import guard

        if objection := guard.before_write(event):
            return objection
    if not path or not may_be_code(path):
        return SILENCE
    project = event.project_of(path)
    if not project:
        return SILENCE
    return _judge_write(path, event, project)


def _is_in_home(path: str) -> bool:
    return f"/{HOME}/" in path.lower()


def _judge_write(path: str, event: Event, project: Project) -> Answer:
    """No failure gets out of here, since silence would pass for a write that was checked."""
    change = None
    try:
        change = _change(event, path, project)
        if change is None:
            return SILENCE
        project.require_config()
        judgement = judge(change, project, event.budget, deprecations=True)
        return decide(change, judgement, event, project)
    except OutOfTime as error:
        return _not_judged(str(error), None, event, project)  # there is no time to scan the change again
    except Undecided as error:
        return _not_judged(str(error), change, event, project)
    except Exception:
        return _not_judged(home.log_bug(), change, event, project)
    finally:
        finish(project)


def _change(event: Event, path: str, project: Project) -> Change | None:
    try:
        return change_from(path, event.tool, event.arguments)
    except Undecided as error:
        raise Undecided(f"{project.relative(path)} {error}") from None


def _not_judged(reason: str, change: Change | None, event: Event, project: Project) -> Answer:
    """Block mode leaves it to the user, if the write may matter. Warn mode says why, once."""
    message = wording.not_judged(reason)
    if project.config.mode == BLOCK:
        if _may_add_a_package(change, event, project):
            return Answer.ask(message)
    elif event.memory.mark_if_new_in_session(reason):
        return Answer.warn(to_agent=message, to_user=message)
    return SILENCE


def _may_add_a_package(change: Change | None, event: Event, project: Project) -> bool:
    """Exactly, if the file can still be scanned; otherwise by the words that an import needs."""
    if change:
        try:
            return adds_a_package(change, project, event.budget)
        except (Exception, OutOfTime):
            pass
    return re.search(_IMPORT_WORDS, new_text(event.arguments)) is not None
