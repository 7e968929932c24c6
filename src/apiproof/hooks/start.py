"""At the start of a context: build what is missing, tidy up, and say what the registry holds."""

from __future__ import annotations

import os

from apiproof.briefing.inventory import inventory
from apiproof.gate.shortfalls import shortfalls_of
from apiproof.gate.wording import START_LIMIT, TAG
from apiproof.hooks import memory
from apiproof.hooks.event import SILENCE, Answer, Event, paragraphs
from apiproof.hooks.notices import announce_lasting
from apiproof.hooks.turn import begin_turn
from apiproof.lessons import store
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.support import cache, libraries
from apiproof.support.errors import NotBuilt, Undecided
from apiproof.support.text import one_line

_LEAST_INVENTORY_ROOM = 200  # characters that the lessons leave free


def answer(event: Event) -> Answer:
    source = event.payload.get("source")
    if source in ("compact", "clear"):
        event.memory.forget_context()
    if source != "compact":  # compaction may come in the middle of a turn
        begin_turn(event)
    memory.sweep()
    cache.sweep()
    project = event.project_at(event.cwd)
    _announce_shortfalls(event)
    if not project:
        return SILENCE
    return _briefing(event, project)


def of_subagent(event: Event) -> Answer:
    if not event.agent:
        return SILENCE
    begin_turn(event)
    project = event.project_at(event.cwd)
    if not project:
        return SILENCE
    return _briefing(event, project)


def _announce_shortfalls(event: Event) -> None:
    """Also where the gate is off, since APIPROOF_MODE may have switched it off against the config."""
    for project in event.projects.values():
        for shortfall in shortfalls_of(project):
            announce_lasting(event, shortfall, project)


def _briefing(event: Event, project: Project) -> Answer:
    notices = [_start_missing_build(project)]
    lessons_text = ""
    inventory_text = ""
    try:
        notices.append(_unreadable_records_notice(project))
        lessons_text = _lessons(event, project)
        inventory_text = inventory(project, START_LIMIT - len(lessons_text))
    except NotBuilt:
        pass  # the build's own notice covers it
    except Undecided as error:
        notices.append(str(error))
    if inventory_text and not event.memory.mark_if_new_in_context("inventory"):
        inventory_text = ""
    return Answer.warn(to_agent=paragraphs(inventory_text, lessons_text), to_user=_new_notices(notices, event))


def _start_missing_build(project: Project) -> str | None:
    """Returns what the user should know about it."""
    if not libraries.are_ready():
        from apiproof.support import build

        return build.start()
    # Nothing waits for these. They are fetched now so that the first write and the first proof find them ready.
    bundles = [libraries.PYTEST, libraries.TY, libraries.OLD_PYTEST]
    if os.path.isfile(f"{project.root}/package.json"):
        bundles += [libraries.TSC, libraries.TYPESCRIPT]
    libraries.start_missing(bundles)
    return None


def _unreadable_records_notice(project: Project) -> str | None:
    complaints = registry_of(project).unreadable()
    if not complaints:
        return None
    first, *others = complaints
    if others:
        return f"{first} ({len(others)} more cannot be read: apiproof doctor lists them)"
    return first


def _lessons(event: Event, project: Project) -> str:
    if not store.is_used(project):
        return ""
    from apiproof.hooks import lessons

    return lessons.at_start(START_LIMIT - _LEAST_INVENTORY_ROOM, event, project)


def _new_notices(notices: list[str | None], event: Event) -> str:
    lines = []
    for notice in notices:
        if notice and event.memory.mark_if_new_in_session(f"start {notice}"):
            lines.append(f"{TAG} {one_line(notice, 400)}.")
    return "\n".join(lines)
