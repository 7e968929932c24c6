"""On a prompt: note how things stand for the Stop check, and give the facts about the packages that it names."""

from __future__ import annotations

from apiproof.gate.wording import MESSAGE_LIMIT
from apiproof.hooks import stop
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.registry.index import has_records


def answer(event: Event) -> Answer:
    stop.begin_turn(event)
    project, prompt = event.project_at(event.cwd), event.payload.get("prompt")
    if not project or not isinstance(prompt, str):
        return SILENCE
    said = SILENCE
    if store.is_used(project):
        from apiproof.hooks import lessons

        said = said.also(lessons.on_prompt(prompt, event, project))
    if has_records(project.root):
        from apiproof.briefing.facts import facts
        from apiproof.briefing.mentions import mentioned

        room = MESSAGE_LIMIT - len(said.to_agent)
        said = said.also(facts(mentioned(prompt, project, event.cwd), event.memory.is_new, room))
    return said
