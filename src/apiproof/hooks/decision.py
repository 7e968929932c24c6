"""From the judgement of a write or a command to the hook's answer: a denial, a warning, or only context."""

from __future__ import annotations

from apiproof.briefing.facts import facts
from apiproof.gate import wording
from apiproof.gate.finding import Finding
from apiproof.gate.judge import Judgement
from apiproof.hooks.event import PARAGRAPH_BREAK, Answer, Event, paragraphs
from apiproof.hooks.memory import Memory
from apiproof.lessons import store
from apiproof.packages.environments import environments_of
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.source.change import Change
from apiproof.support.text import one_line, shell_word

_MOST_FINDINGS = 200


def decide(change: Change | None, judgement: Judgement, event: Event, project: Project) -> Answer:
    """A shell command has no change."""
    file = project.relative(change.path) if change else ""
    # A tentative finding is left to the check at the end of the turn, since the next edit may resolve it.
    findings = [finding for finding in judgement.findings if not finding.is_tentative]
    findings = sorted(findings, key=lambda finding: not finding.may_deny)[:_MOST_FINDINGS]
    subject = file or "The command"

    if project.config.mode == BLOCK and any(finding.may_deny for finding in findings):
        reason = wording.denial(subject, findings)
        doubts = _doubts(change, judgement, event, project, used=len(reason))
        used = len(paragraphs(reason, doubts))
        context = _lessons_and_facts(file, judgement, event, project, used=used, is_denied=True)
        return Answer.deny(reason, paragraphs(doubts, context))

    if change and judgement.absent:
        _tell_of_absent_packages(change, judgement, event, project)
    if change and store.is_on(project):
        _log_work(change, event, project)
    for finding in findings:
        event.memory.mark_reported(finding.path, finding.key)  # or the Stop check would report it again
    _tell_of_gaps(file, judgement, event)
    warning = _warning_for_agent(subject, findings, event.memory)
    notice = _notice_for_user(subject, findings, event.memory, project)
    deprecations = wording.deprecation_notice(subject, judgement.deprecations, event.memory.mark_if_new_in_context)
    warning = paragraphs(warning, deprecations)
    warning = paragraphs(_doubts(change, judgement, event, project, used=len(warning)), warning)
    context = _lessons_and_facts(file, judgement, event, project, used=len(warning), is_denied=False)
    return Answer.warn(to_agent=paragraphs(warning, context), to_user=notice)


def _log_work(change: Change, event: Event, project: Project) -> None:
    modules = sorted({statement.module for statement in change.after.imports()})
    if modules and event.memory.mark_if_new_in_session(f"worked on {change.path} {modules}"):
        from apiproof.lessons import work

        work.log_write(change.path, change.after, event.payload.get("session_id"), project)


def _doubts(change: Change | None, judgement: Judgement, event: Event, project: Project, *, used: int) -> str:
    if not change or not judgement.doubts:
        return ""
    from apiproof.briefing.doubts import doubts_notice

    room = wording.MESSAGE_LIMIT - used - len(PARAGRAPH_BREAK)
    return doubts_notice(change, judgement.doubts, project, event.memory.mark_if_new_in_context, room)


def _tell_of_gaps(file: str, judgement: Judgement, event: Event) -> None:
    """What was left unchecked is tried again at Stop. If no turn is watched, the user hears of it now."""
    if not judgement.gaps:
        return
    from apiproof.hooks import notices
    from apiproof.hooks.turn import own_turns
    from apiproof.project.shortfall import Shortfall

    if own_turns(event):
        return
    for gap in judgement.gaps:
        remedy = f"Run: apiproof gate {shell_word(one_line(file))}" if gap.is_out_of_time else ""
        notices.tell(event, Shortfall("hooks", wording.PARTLY_CHECKED, gap.reason, remedy))


def _tell_of_absent_packages(change: Change, judgement: Judgement, event: Event, project: Project) -> None:
    environment = environments_of(project).of_file(change.path, change.after)
    for package in judgement.absent:
        if event.memory.mark_if_new_in_session(f"absent {package.key} {environment.scope}"):
            from apiproof.gate.shortfalls import not_installed
            from apiproof.hooks import notices

            shortfall = not_installed(package, environment)
            if shortfall and notices.announce_lasting(event, shortfall, project):
                notices.keep_for_doctor(event, shortfall)


def _warning_for_agent(subject: str, findings: list[Finding], memory: Memory) -> str:
    """In one context, the agent hears of an unproven package once, and of any other finding once for each file."""

    def mark_if_new(finding: Finding) -> bool:
        place = "" if finding.evidence else finding.path
        return memory.mark_if_new_in_context(f"warned {finding.key} {place}")

    new_findings = wording.select_findings(findings, mark_if_new)
    if not new_findings:
        return ""
    return wording.warning(subject, new_findings)


def _notice_for_user(subject: str, findings: list[Finding], memory: Memory, project: Project) -> str:
    """In one project, the user hears of a finding once, and again if its code changes, as from missing to stale."""
    new_findings = []
    for finding in findings:
        if memory.mark_if_new_in_project(project.root, f"{finding.key} {finding.code}"):
            new_findings.append(finding)
    if not new_findings:
        return ""
    return wording.user_notice(subject, new_findings)


def _lessons_and_facts(
    file: str, judgement: Judgement, event: Event, project: Project, *, used: int, is_denied: bool
) -> str:
    """What else the agent should know, in the room that the denial or warning has not `used`. Lessons come first."""
    room = wording.MESSAGE_LIMIT - used - len(PARAGRAPH_BREAK)
    lessons_text = ""
    if judgement.lesson_matches or (is_denied and store.is_used(project)):
        from apiproof.hooks import lessons

        lessons.log_judgement(file, judgement, event, project, is_denied=is_denied)
        lessons_text = lessons.on_judgement(file, judgement, room - len(PARAGRAPH_BREAK), event, project)
    facts_text = facts(judgement.recorded, event.memory.mark_if_new_in_context, room - len(lessons_text))
    return paragraphs(lessons_text, facts_text)
