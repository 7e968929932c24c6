"""On a prompt: note how things stand for the Stop check, and give the facts about the packages that it names."""

from __future__ import annotations

from apiproof.hooks import stop
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.registry.index import has_records


def answer(event: Event) -> Answer:
    stop.begin_turn(event)
    project, prompt = event.project_at(event.cwd), event.payload.get("prompt")
    if not project or not isinstance(prompt, str) or not has_records(project.root):
        return SILENCE
    from apiproof.gate.facts import facts
    from apiproof.gate.mentions import mentioned

    return Answer(to_agent=facts(mentioned(prompt, project, event.cwd), event.memory.is_new))
