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
from apiproof.support.errors import NotBuilt, OutOfTime, Undecided
from apiproof.support.text import one_line, shell_word

_IMPORT_WORDS = r"import|require|\bfrom\s*['\"]"


class _Bug(Undecided):
    """Its message says what to do."""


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
        return _not_judged(error, None, event, project)  # there is no time to scan the change again
    except Undecided as error:
        return _not_judged(error, change, event, project)
    except Exception:
        return _not_judged(_Bug(home.log_bug()), change, event, project)
    finally:
        finish(project)


def _change(event: Event, path: str, project: Project) -> Change | None:
    try:
        return change_from(path, event.tool, event.arguments)
    except Undecided as error:
        raise Undecided(f"{project.relative(path)} {error}") from None


def _not_judged(error: BaseException, change: Change | None, event: Event, project: Project) -> Answer:
    """Block mode leaves it to the user, if the write may matter. Otherwise they are told why, once."""
    from apiproof.hooks import notices
    from apiproof.project.shortfall import Shortfall

    shortfall = Shortfall("hooks", "Imports were not checked", str(error), _remedy(error, event, project))
    message = f"{wording.TAG} {shortfall.text}."
    if not project.config.problem and not isinstance(error, NotBuilt):  # `doctor` sees those by itself
        notices.keep_for_doctor(event, shortfall)
    if project.config.mode == BLOCK and _may_add_a_package(change, event, project):
        notices.mark_told(event, shortfall)
        return Answer.ask(message)
    notices.announce(event, shortfall)
    if project.config.mode != BLOCK and event.memory.mark_if_new_in_session(shortfall.cause):
        return Answer.inform(message)
    return SILENCE


def _remedy(error: BaseException, event: Event, project: Project) -> str:
    if isinstance(error, (NotBuilt, _Bug)):
        return ""
    if str(error) == project.config.problem:
        return "Correct that"
    return f"To check the file, run: apiproof gate {shell_word(one_line(project.relative(event.real_path())))}"


def _may_add_a_package(change: Change | None, event: Event, project: Project) -> bool:
    """Exactly, if the file can still be scanned; otherwise by the words that an import needs."""
    if change:
        try:
            return adds_a_package(change, project, event.budget)
        except (Exception, OutOfTime):
            pass
    return re.search(_IMPORT_WORDS, new_text(event.arguments)) is not None
