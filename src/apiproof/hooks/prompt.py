"""On a prompt: note how things stand for the Stop check, and give the facts about the packages that it names."""

from __future__ import annotations

import re

from apiproof.gate.wording import MESSAGE_LIMIT
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.hooks.turn import begin_turn, resume_turn
from apiproof.lessons import store
from apiproof.registry.index import has_records
from apiproof.support.documents import string

# The client hands on the result of a sub-agent or a background command as a prompt, though no user typed it.
_REPORT = "<task-notification>"
_QUEUED_REPORTS = rf"(?ms)^{_REPORT}(?:.*</task-notification>|.*)"


def answer(event: Event) -> Answer:
    prompt = string(event.payload.get("prompt"))
    if prompt.lstrip().startswith(_REPORT):
        resume_turn(event)
        return SILENCE
    begin_turn(event)
    prompt = re.sub(_QUEUED_REPORTS, "", prompt) if _REPORT in prompt else prompt
    project = event.project_at(event.cwd)
    if not project or not prompt:
        return SILENCE
    lessons_text = ""
    if store.is_used(project):
        from apiproof.hooks import lessons

        lessons_text = lessons.on_prompt(prompt, event, project)
    facts_text = ""
    if has_records(project.root):
        from apiproof.briefing.facts import facts
        from apiproof.briefing.mentions import mentioned

        recorded = mentioned(prompt, project, event.cwd)
        facts_text = facts(recorded, event.memory.mark_if_new_in_context, MESSAGE_LIMIT - len(lessons_text))
    return Answer.inform(lessons_text, facts_text)
