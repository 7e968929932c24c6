"""From a judgement of a write or a command to the hook's answer."""

from __future__ import annotations

from apiproof.briefing.facts import facts
from apiproof.gate import wording
from apiproof.gate.judge import Judgement
from apiproof.hooks.event import Answer, Event
from apiproof.lessons import store
from apiproof.project.config import BLOCK
from apiproof.project.project import Project

_MOST_FINDINGS = 200
COMMAND = "The command"


def decide(subject: str, judgement: Judgement, event: Event, project: Project) -> Answer:
    """`subject` is the file, or `COMMAND`."""
    findings, memory = judgement.findings[:_MOST_FINDINGS], event.memory
    denies = project.config.mode == BLOCK and any(finding.may_deny for finding in findings)
    if denies:
        said, notice = wording.denial(subject, findings), ""
    else:
        for finding in findings:
            memory.is_unreported(finding.path, finding.key)  # so the Stop check does not say it again
        news = wording.shown_of(findings, lambda it: memory.is_new(f"warned {it.key} {'' if it.evidence else it.path}"))
        for_user = [each for each in findings if memory.is_new_in(project.root, f"{each.key} {each.code}")]
        said = wording.warning(subject, news) if news else ""
        notice = wording.user_notice(subject, for_user) if for_user else ""
    advice = ""
    if judgement.lesson_matches or (denies and store.is_used(project)):
        from apiproof.hooks import lessons

        file = "" if subject == COMMAND else subject
        advice = lessons.on_judgement(file, judgement, denies, wording.MESSAGE_LIMIT - len(said) - 4, event, project)
    known = facts(judgement.known, memory.is_new, wording.MESSAGE_LIMIT - len(said) - len(advice) - 2)
    context = "\n\n".join(filter(None, ("" if denies else said, advice, known)))
    return Answer(context, notice, "deny" * denies, said * denies)
