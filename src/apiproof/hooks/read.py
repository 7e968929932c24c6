"""After a Read: the facts about what the file imports, before the agent writes anything."""

from __future__ import annotations

from apiproof.briefing.facts import facts
from apiproof.gate.judge import recorded_in
from apiproof.gate.wording import MESSAGE_LIMIT
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.registry.index import has_records
from apiproof.source.change import CODE_LIMIT
from apiproof.source.code import may_be_code, read_code


def answer(event: Event) -> Answer:
    path = event.real_path()
    if not path or not may_be_code(path):
        return SILENCE
    project = event.project_of(path)
    if not project or not (has_records(project.root) or store.is_used(project)):
        return SILENCE
    code = read_code(path, CODE_LIMIT)
    if not code:
        return SILENCE
    lessons_text = ""
    if store.is_used(project):
        from apiproof.hooks import lessons

        lessons_text = lessons.on_read(path, code, event, project)
    recorded = recorded_in(path, code, project, event.budget)
    facts_text = facts(recorded, event.memory.mark_if_new_in_context, MESSAGE_LIMIT - len(lessons_text))
    return Answer.inform(lessons_text, facts_text)
