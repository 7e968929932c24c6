"""At the start of a context: build what is missing, tidy up, and say what the registry holds."""

from __future__ import annotations

import os

from apiproof.briefing.inventory import inventory
from apiproof.gate.wording import START_LIMIT, TAG
from apiproof.hooks import memory, stop
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.support import cache, libraries
from apiproof.support.errors import NotBuilt, Undecided
from apiproof.support.text import one_line

_FOR_THE_INVENTORY = 200


def answer(event: Event) -> Answer:
    if event.payload.get("source") in ("compact", "clear"):
        event.memory.forget_context()
    if event.payload.get("source") != "compact":  # which may come in the middle of a turn
        stop.begin_turn(event)
    memory.sweep()
    cache.sweep()
    project = event.project_at(event.cwd)
    if not project:
        return SILENCE
    notices = [project.config.problem, *_build()]
    listed = advice = ""
    try:
        notices += _unreadable(project)
        if store.is_used(project):
            from apiproof.hooks import lessons

            advice = lessons.at_start(START_LIMIT - _FOR_THE_INVENTORY, event, project)
        listed = inventory(project, START_LIMIT - len(advice))
    except NotBuilt:
        pass
    except Undecided as error:
        notices.append(str(error))
    news = [one_line(notice, 400) for notice in notices if notice and event.memory.is_new_to_user(f"start {notice}")]
    return Answer(
        to_agent=listed if listed and event.memory.is_new("inventory") else "",
        to_user="\n".join(f"{TAG} {notice}." for notice in news),
    ).also(advice)


def _build() -> list[str]:
    if libraries.are_ready() and os.path.isdir(libraries.folder(libraries.PYTEST)):
        return []
    from apiproof.support import build

    if libraries.are_ready():  # so that the first proof needs no network; nothing waits for it
        build.start(libraries.PYTEST)
        return []
    return [build.start()]


def _unreadable(project: Project) -> list[str]:
    complaints = registry_of(project).unreadable()
    more = f" ({len(complaints) - 1} more cannot be read: apiproof doctor lists them)" if complaints[1:] else ""
    return [complaint + more for complaint in complaints[:1]]
