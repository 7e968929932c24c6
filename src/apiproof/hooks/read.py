"""After a Read: the facts about what the file imports, before the agent writes anything."""

from __future__ import annotations

from apiproof.briefing.facts import facts
from apiproof.gate.judge import known_in
from apiproof.gate.wording import MESSAGE_LIMIT
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.registry.index import has_records
from apiproof.source.change import CODE_LIMIT
from apiproof.source.code import may_be_code, read_code


def answer(event: Event) -> Answer:
    path = event.file()
    project = event.project_of(path) if path and may_be_code(path) else None
    if not path or not project or not (has_records(project.root) or store.is_used(project)):
        return SILENCE
    code = read_code(path, CODE_LIMIT)
    said = SILENCE
    if code and store.is_used(project):
        from apiproof.hooks import lessons

        said = said.also(lessons.on_read(path, code, event, project))
    room = MESSAGE_LIMIT - len(said.to_agent)
    return said.also(facts(known_in(path, code, project, event.budget), event.memory.is_new, room)) if code else said
