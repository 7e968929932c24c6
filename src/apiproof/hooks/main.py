"""`apiproof hook`: one event in, at most one JSON object out, and always exit 0."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` spends a millisecond on making enums
import json
import os
import sys

from apiproof.hooks.event import SHELLS, SILENCE, Answer, Event
from apiproof.project.root import CONFIG, configured_root
from apiproof.source.change import TOOLS
from apiproof.support import cache, files, home, libraries
from apiproof.support.budget import Budget
from apiproof.support.errors import OutOfTime, Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

PAYLOAD_LIMIT = 64 * files.MB
# In seconds. hooks.json gives the hook longer, since the client lets a write through on a time-out.
DEADLINE = 10
STOP_DEADLINE = 25  # the end of a turn finishes what the writes had no time for


def serve() -> NoReturn:
    try:
        libraries.wait_for_build = False
        _signal.signal(_signal.SIGALRM, _raise_out_of_time)
        _signal.alarm(DEADLINE)
        if output := respond(sys.stdin.buffer.read(PAYLOAD_LIMIT)):
            sys.stdout.write(json.dumps(output) + "\n")
            sys.stdout.flush()
    finally:
        os._exit(0)  # whatever happened; it also saves tearing down the interpreter


def respond(data: bytes) -> dict[str, object]:
    try:
        payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
        if not isinstance(payload, dict):
            return {}
        event = Event(payload, _budget_for(payload))
    except (ValueError, RecursionError, OSError):
        return {}
    try:
        answer = _dispatch(event)
        _review_configs(event)
    except (Undecided, OutOfTime, UnicodeError) as error:
        answer = _report_failure(event, error)
    except Exception:
        answer = _report_bug(event)
    output = answer.for_client(event.name)
    if event.notices:
        output["systemMessage"] = "\n".join([*event.notices, answer.to_user]).strip()
    return output


def _budget_for(payload: dict[str, object]) -> Budget:
    if payload.get("hook_event_name") not in ("Stop", "SubagentStop"):
        return Budget(DEADLINE)
    if _signal.alarm(0):  # only `serve` sets one
        _signal.alarm(STOP_DEADLINE)
    return Budget(STOP_DEADLINE)


def _dispatch(event: Event) -> Answer:
    """Only the module for this event is imported, since each import costs time."""
    if event.name == "PreToolUse" and event.tool in TOOLS:
        from apiproof.hooks.write import answer
    elif event.name in ("PreToolUse", "PostToolUse") and event.tool == "Read":
        from apiproof.hooks.read import answer
    elif event.name in ("PostToolUse", "PostToolUseFailure") and event.tool in SHELLS:
        from apiproof.hooks.shell import after as answer
    elif event.name == "PreToolUse" and event.tool in SHELLS:
        from apiproof.hooks.shell import before as answer
    elif event.name == "PostToolUse" and event.tool in TOOLS:
        from apiproof.hooks.guard import after_tool_call as answer
    elif event.name == "Stop":
        from apiproof.hooks.stop import answer
    elif event.name == "SubagentStop":
        from apiproof.hooks.stop import of_subagent as answer
    elif event.name == "SubagentStart":
        from apiproof.hooks.start import of_subagent as answer
    elif event.name == "UserPromptSubmit":
        from apiproof.hooks.prompt import answer
    elif event.name == "SessionStart":
        from apiproof.hooks.start import answer
    else:
        return SILENCE
    return answer(event)


def _review_configs(event: Event) -> None:
    """A config may have changed since the conversation began, or belong to a project that it did not begin in."""
    for root, project in event.projects.items():
        if event.name not in ("SessionStart", "UserPromptSubmit") and files.is_within(event.opened_folder, root):
            continue
        stamp = cache.stamp(f"{configured_root(root)}/{CONFIG}")
        if stamp and event.memory.mark_if_new_in_session(f"config {root} {stamp}"):
            from apiproof.gate.shortfalls import of_config
            from apiproof.hooks.notices import announce

            for shortfall in of_config(project):
                announce(event, shortfall)


def _report_failure(event: Event, error: BaseException) -> Answer:
    """The hook for writes catches these itself. The events that are not named here lose only facts."""
    from apiproof.hooks import notices
    from apiproof.project.shortfall import Shortfall

    if event.name == "PreToolUse" and event.tool != "Read":
        notices.tell(event, Shortfall("hooks", "A tool call was not checked", str(error), notices.CHECK_BY_HAND))
    elif event.name.endswith("Stop") or (isinstance(error, OutOfTime) and not event.tool):
        notices.tell(event, Shortfall("hooks", "A turn may not be checked", str(error), notices.CHECK_BY_HAND))
    return SILENCE


def _report_bug(event: Event) -> Answer:
    """Log the exception that is being handled, and tell the user of it once."""
    description = home.log_bug()
    if event.memory.mark_if_new_in_session(description):
        return Answer.warn(to_user=f"[apiproof] A hook met {description}.")
    return SILENCE


def _raise_out_of_time(*_: object) -> None:
    raise OutOfTime(f"that took over {DEADLINE} seconds")
