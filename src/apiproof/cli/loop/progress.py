"""A run as the terminal sees it: progress on stderr, and the ending on stdout."""

from __future__ import annotations

import sys

from apiproof.cli.output import error, note, print_json, silence
from apiproof.loops.run import BROKEN, DONE, RUNS, Run
from apiproof.support.text import one_line, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EXIT_STATUS = "Exit status: 0 a good end, 1 a bad one, 2 an error."
LINE_LIMIT = 600  # characters
_HEADINGS = {
    "loop_resume": "{loop}: resuming at {state}",
    "state_enter": "{loop}: {state}",
}
_DETAILS = {
    "learning_target_proven": '"{target}" is proven',
    "learning_target_stale": '"{target}" is {cause}',
    "learning_explore_invoked": 'proving "{target}", try {attempt}…',
    "learning_target_refuted": '"{target}" is refuted',
    "learning_blocked": 'blocked by "{target}": {reason}',
    "state_error": "error: {reason}",
}
_WHY_BLOCKED = {
    "refuted": "a claim about it is false",
    "retries_exhausted": "no try proved it",
    "not_tried": "proving is switched off",
}


def print_event(event: dict[str, Any]) -> None:
    name = event["event"]
    depth = event["depth"]
    if name == "learning_blocked":
        event = {**event, "reason": _WHY_BLOCKED[event["reason"]]}
    if name in _HEADINGS:
        message = _HEADINGS[name].format(**event)
    elif name in _DETAILS:
        message = _DETAILS[name].format(**event)
        depth += 1
    else:
        return
    if "assumed" in event:
        message += f"; untested, and so only assumed: {event['assumed']}"
    try:
        print("  " * depth + one_line(message, LINE_LIMIT), file=sys.stderr, flush=True)
    except OSError:  # nobody is watching, which is no reason to stop
        silence(sys.stderr)


def print_ending(run: Run, as_json: bool) -> None:
    checkpoint = run.checkpoint
    if as_json:
        fields = {key: checkpoint.get(key) for key in ("loop", "status", "state", "reason")}
        print_json({"run": run.name, **fields, "output": checkpoint.get("output") or {}})
    elif run.status != BROKEN:
        _print_summary(run)
    if run.status == BROKEN:
        error(f"in {checkpoint['state']}, {checkpoint['reason']}")
        note(f"Once that is mended, run: apiproof loop resume {run.name}")


def _print_summary(run: Run) -> None:
    checkpoint = run.checkpoint
    output = checkpoint["output"]
    text = (output.get("output") or output.get("evidence") or "").strip()
    if text:
        print(printable(text))
    ending = "ended well" if run.status == DONE else "failed"
    summary = f"{checkpoint['loop']} {ending}, in {checkpoint['state']}"
    if checkpoint["reason"]:
        summary += f": {checkpoint['reason']}"
    print(f"{summary}. Its run is {RUNS}/{run.name}")
