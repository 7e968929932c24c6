"""The Stop check: what got past the gate by another route. Block mode sends the agent back, once."""

from __future__ import annotations

from apiproof.gate.blame import violations_of_turn
from apiproof.gate.violations import Kind, Violation
from apiproof.gate.wording import MESSAGE_LIMIT, TAG
from apiproof.hooks import subagents
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.hooks.notices import CHECK_BY_HAND, keep_for_doctor, tell
from apiproof.hooks.turn import Turn
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.project.root import checkout_of, is_in_project
from apiproof.project.shortfall import Shortfall
from apiproof.support.errors import OutOfTime, Undecided
from apiproof.support.text import fitting, one_line

_ADVICE = {
    Kind.CODE: "Resolve each finding as its line says, or undo it. If a package cannot be proved, tell the user.",
    Kind.TYPED_RECORD: "Make each record with a run: apiproof record TARGET --proof FILE. Otherwise undo it.",
    Kind.LOOSENED_CONFIG: "Loosening the gate is the user's decision. Unless they asked for it, undo it and tell them.",
}
_ROOM_FOR_ADVICE = 600  # characters
_NOTICE_LIMIT = 1500
_NOT_CHECKED = "A turn was not checked"
_FULL_CHECK = "apiproof gate --since HEAD"


def check_turns(turns: list[Turn], ongoing: list[Turn], event: Event) -> Answer:
    """`ongoing` are those of sub-agents that are still at work, and will answer for their own files."""
    is_blocking: dict[Violation, bool] = {}
    try:
        for turn in turns:
            project = Project(turn.root)
            for violation in _violations(turn, event, project):
                if _is_its_own(violation, turn, ongoing, event):
                    is_blocking[violation] = _is_blocking(violation, turn, event, project)
    except OutOfTime:
        keep_for_doctor(event, Shortfall("hooks", _NOT_CHECKED, "it changed too much to check in time", CHECK_BY_HAND))
        return Answer.warn(to_user=f"{TAG} This turn changed too much to check in time. {CHECK_BY_HAND}")

    blocking = [violation for violation in is_blocking if is_blocking[violation]]
    was_sent_back = event.payload.get("stop_hook_active") or any(turn.sent_back for turn in turns)
    if blocking and not was_sent_back:
        return _send_back(blocking, _project_at(event.cwd, turns, event))
    users_folder = event.opened_folder if event.agent else event.cwd
    return _tell_user(list(is_blocking), event, _project_at(users_folder, turns, event))


def _violations(turn: Turn, event: Event, project: Project) -> list[Violation]:
    try:
        return violations_of_turn(turn.snapshot, project, event.budget)
    except Undecided as error:
        tell(event, Shortfall("hooks", _NOT_CHECKED, str(error), CHECK_BY_HAND))
        return []


def _is_its_own(violation: Violation, turn: Turn, ongoing: list[Turn], event: Event) -> bool:
    if not turn.is_added and not is_in_project(violation.path, event.opened_folder):
        return False
    if turn.is_guest:
        return subagents.has_written(event, turn.agent, violation.path)
    others = [other.agent for other in ongoing if other.top == turn.top]
    return not any(subagents.has_written(event, agent, violation.path) for agent in others)


def _project_at(folder: str, turns: list[Turn], event: Event) -> Project:
    """The one from which someone in that folder would name a file."""
    checkout = checkout_of(folder)
    roots = [turn.root for turn in turns if turn.top == checkout]
    return Project(roots[0] if roots else event.opened_folder)


def _is_blocking(violation: Violation, turn: Turn, event: Event, main_project: Project) -> bool:
    if violation.kind in (Kind.UNCHECKED, Kind.PARTLY_CHECKED) or not violation.may_deny:
        return False
    if event.memory.was_reported(violation.path, violation.key):  # the user knows of it, or agreed to it
        return False
    project = main_project.of(violation.path)
    if project is main_project or violation.kind is Kind.LOOSENED_CONFIG:
        return turn.blocks
    return project.config.enabled and project.config.mode == BLOCK


def _send_back(violations: list[Violation], project: Project) -> Answer:
    lines = [f"{TAG} This turn went round the gate:"]
    lines += _bullets(violations, project, MESSAGE_LIMIT - _ROOM_FOR_ADVICE)
    kinds = {violation.kind for violation in violations}
    lines += [advice for kind, advice in _ADVICE.items() if kind in kinds]
    lines.append("If a change is not yours, leave it and say so.")
    return Answer.send_back("\n".join(lines))


def _tell_user(violations: list[Violation], event: Event, project: Project) -> Answer:
    new_violations = []
    for violation in violations:
        path = "" if violation.kind is Kind.PARTLY_CHECKED else violation.path
        if event.memory.mark_reported(path, violation.key):
            new_violations.append(violation)
            if violation.kind in (Kind.UNCHECKED, Kind.PARTLY_CHECKED):
                cause = _bullet(violation, project).removeprefix("- ")
                keep_for_doctor(event, Shortfall("hooks", "A turn was only partly checked", cause))
    if not new_violations:
        return SILENCE
    author = "a sub-agent" if event.agent else "this turn"
    lines = [f"{TAG} Left by {author}:", *_bullets(new_violations, project, _NOTICE_LIMIT)]
    return Answer.warn(to_user="\n".join(lines))


def _bullets(violations: list[Violation], project: Project, room: int) -> list[str]:
    lines = fitting((_bullet(violation, project) for violation in violations), room)
    if len(lines) < len(violations):
        lines.append(f"…and {len(violations) - len(lines)} more: {_FULL_CHECK}")
    return lines


def _bullet(violation: Violation, project: Project) -> str:
    if violation.kind is Kind.PARTLY_CHECKED:
        return f"- {violation.text}"
    file = one_line(project.relative(violation.path), 200)
    if violation.line:
        return f"- {violation.text} ({file}:{violation.line})"
    if violation.kind is Kind.UNCHECKED:
        return f"- {file} {one_line(violation.text)}. {CHECK_BY_HAND}"
    return f"- {file} {one_line(violation.text)}"
