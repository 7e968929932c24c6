"""A run as the terminal sees it: progress on stderr, and the ending on stdout."""

from __future__ import annotations

import sys

from apiproof.cli.output import drop, error, note, print_json
from apiproof.loops.run import BROKEN, DONE, EXITS, RUNS, Run
from apiproof.support.text import one_line, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EXIT_STATUS = "Exit status: 0 a good end, 1 a bad one, 2 an error."
_SAID = {
    "loop_resume": "{loop}: resuming at {state}",
    "state_enter": "{loop}: {state}",
    "learning_target_proven": '  "{target}" is proven',
    "learning_target_stale": '  "{target}" is {cause}',
    "learning_explore_invoked": '  proving "{target}", try {attempt}…',
    "learning_target_refuted": '  "{target}" is refuted',
    "learning_blocked": '  blocked by "{target}": {reason}',
    "state_error": "  error: {reason}",
}


def tell(event: dict[str, Any]) -> None:
    if said := _SAID.get(event["event"]):
        indent = "  " * (event["depth"] + said.startswith(" "))
        said += "; untested, and so only assumed: {assumed}" * ("assumed" in event)
        try:
            print(indent + one_line(said.format(**event), 600), file=sys.stderr, flush=True)
        except OSError:  # nobody is watching, which is no reason to stop
            drop(sys.stderr)


def report(run: Run, as_json: bool) -> int:
    data = run.data
    if as_json:
        fields = {key: data.get(key) for key in ("loop", "status", "state", "reason")}
        print_json({"run": run.name, **fields, "output": data.get("output") or {}})
    elif data["status"] != BROKEN:
        output = data["output"]
        if shown := (output.get("output") or output.get("evidence") or "").strip():
            print(printable(shown))
        why = f": {data['reason']}" if data["reason"] else ""
        how = "ended well" if data["status"] == DONE else "failed"
        print(f"{data['loop']} {how}, in {data['state']}{why}. Its run is {RUNS}/{run.name}")
    if data["status"] == BROKEN:
        error(f"in {data['state']}, {data['reason']}")
        note(f"Once that is mended, run: apiproof loop resume {run.name}")
    return EXITS[data["status"]]
