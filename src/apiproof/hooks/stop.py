"""At the end of a turn: what got past the gate by another route. Block mode sends the agent back, once."""

from __future__ import annotations

import os
import time

from apiproof.gate.wording import MESSAGE_LIMIT, TAG
from apiproof.git import command as git
from apiproof.git import turn
from apiproof.hooks.event import SEND_BACK, SILENCE, Answer, Event
from apiproof.hooks.shell import LAST_COMMAND
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.project.root import checkout_of, find_root, is_in_project
from apiproof.support import cache, files
from apiproof.support.errors import OutOfTime
from apiproof.support.struct import Struct
from apiproof.support.text import fitting, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.gate.review import Lapse

_ADVICE = {
    "import": "Resolve each finding as its line says, or undo it. If a package cannot be proved, tell the user.",
    "record": "Make each record with a run: apiproof record TARGET --proof FILE. Otherwise undo it.",
    "loosened": "Loosening the gate is the user's decision. Unless they asked for it, undo it and tell them.",
}


class Turn(Struct):
    root: str
    blocks: bool  # as the turn began, so that switching the gate off does not switch this off
    start: dict[str, Any]
    is_open: bool = True
    sent_back: bool = False


def begin_turn(event: Event) -> None:
    project, old = _project(event), _load(event)
    files.remove(event.memory.place("turn"))
    try:
        if not project or not checkout_of(project.root) or os.path.exists(event.memory.place("no-git")):
            return
        began = time.monotonic()
        start = turn.start(project.top, event.memory.place("copies"))
        if start is None:
            if time.monotonic() - began >= git.HOOKS_TIMEOUT:  # the user waits for a slow git only once
                files.write(event.memory.place("no-git"), b"", durable=False)
            return
        if old and old.is_open and old.root == project.root and (last := cache.stamp(event.memory.place(LAST_COMMAND))):
            start = turn.continued(turn.Start(**old.start), start, last[0])
        turn.tidy(start)
        _keep(event, Turn(project.root, project.config.is_active and project.config.mode == BLOCK, start.fields()))
    except OSError:
        return


def _project(event: Event) -> Project | None:
    """The opened folder's, wherever the agent has gone with `cd`, unless that is a worktree or it has no checkout."""
    here, opened = (Project(find_root(folder, event.opened)) for folder in (event.cwd, event.opened))
    is_worktree = here.top != opened.top and here.checkouts[-1] == opened.checkouts[-1]
    project = here if is_worktree or not checkout_of(opened.root) else opened
    is_watched = is_in_project(project.root, event.opened) or project is opened
    return project if is_watched and (project.config.is_active or here.config.is_active) else None


def answer(event: Event) -> Answer:
    now = _load(event)
    if now is None:
        return SILENCE
    from apiproof.gate.review import LOOSENED, UNCHECKED, lapses

    _keep(event, now := now.replace(is_open=False))
    project = Project(now.root)
    try:
        found = [
            it for it in lapses(turn.Start(**now.start), project, event.budget) if is_in_project(it.path, event.opened)
        ]
    except OutOfTime:
        return Answer(to_user=f"{TAG} This turn changed too much to check in time. Run: apiproof gate --since HEAD")

    def blocks(lapse: Lapse) -> bool:
        own = project.of(lapse.path)
        is_blocking = own.config.mode == BLOCK and own.config.enabled
        return lapse.may_deny and (now.blocks if own is project or lapse.kind == LOOSENED else is_blocking)

    may_send_back = not now.sent_back and not event.payload.get("stop_hook_active")
    faults = [
        it for it in found if it.kind != UNCHECKED and blocks(it) and not event.memory.was_reported(it.path, it.key)
    ]
    if may_send_back and faults:
        _keep(event, now.replace(sent_back=True))
        advice = [text for kind, text in _ADVICE.items() if any(it.kind == kind for it in faults)]
        lines = [f"{TAG} This turn went round the gate:", *_lines(faults, project, MESSAGE_LIMIT - 600), *advice]
        return Answer(decision=SEND_BACK, reason="\n".join([*lines, "If a change is not yours, leave it and say so."]))
    news = [it for it in found if event.memory.is_unreported(it.path, it.key)]
    return Answer(to_user="\n".join([f"{TAG} Left by this turn:", *_lines(news, project, 1500)])) if news else SILENCE


def _lines(found: list[Lapse], project: Project, room: int) -> list[str]:
    def line(lapse: Lapse) -> str:
        file = one_line(project.relative(lapse.path), 200)
        return f"- {lapse.text} ({file}:{lapse.line})" if lapse.line else f"- {file} {one_line(lapse.text)}"

    shown = fitting(map(line, found), room)
    return shown + [f"…and {len(found) - len(shown)} more: apiproof gate --since HEAD"] * (len(shown) < len(found))


def _load(event: Event) -> Turn | None:
    fields = cache.load(event.memory.place("turn"))
    return Turn(**fields) if fields else None


def _keep(event: Event, now: Turn) -> None:
    cache.keep(event.memory.place("turn"), now.fields())
