"""One run of a scenario, whole or with a crash in it."""

from __future__ import annotations

import json
import os
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from apiproof.loops.definition import Loop
from apiproof.loops.engine import Engine, context_for
from apiproof.loops.run import EXITS, RUNS, Run
from apiproof.loops.testing.outcome import Fault
from apiproof.loops.testing.scenario import Scenario
from apiproof.loops.testing.scratch import Scratch
from apiproof.loops.testing.scripted import AS_IT_IS, Scripted
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct


class Trace(Struct):
    events: list[dict[str, Any]]  # less their times
    journal: list[list[str]]
    ending: dict[str, Any]
    stops: int  # the number of places where it could have crashed

    def count(self, kind: str) -> int:
        return sum(entry[0] == kind for entry in self.journal)

    def transition(self, place: int = -1) -> str:
        routes = [event for event in self.events[: None if place < 0 else place + 1] if event["event"] == "route"]
        return f"{routes[-1]['state']} -> {routes[-1]['to']}" if routes else f"start -> {self.ending['state']}"

    def faults(self, expect: dict[str, Any], file: str) -> Iterator[Fault]:
        visits = Counter(event["state"] for event in self.events if event["event"] == "state_enter")
        code = EXITS[self.ending["status"]]
        found = {"end": self.ending["state"], "exit": code, "explorations": self.count("explored")}
        pairs = [(key, expect[key], value) for key, value in found.items() if expect.get(key) not in (None, "")]
        pairs += [(f"visits to {name}", times, visits[name]) for name, times in expect.get("visits", {}).items()]
        if code == 2 and str(expect.get("exit")) != "2":
            pairs = [("exit", expect.get("exit") or "0 or 1", code)]
        reason = f", in {self.ending['state']}" + (f" ({self.ending['reason']})" if self.ending.get("reason") else "")
        for what, wanted, value in pairs:
            if str(wanted) != str(value):
                yield Fault(self.transition(), f"{what} {wanted}", f"{what} {value}{reason * (what == 'exit')}", file)


class _Crashing(Run):
    """It can die in the worst place: with the checkpoint written, and only half of its events in the log."""

    def __init__(self, folder: str, crash_at: int | None) -> None:
        super().__init__(folder, lambda _: None)
        self.stops, self._crash_at = 0, crash_at

    def may_crash(self) -> None:
        self.stops += 1
        if self.stops == self._crash_at:
            log = f"{self.folder}/events.jsonl"
            os.truncate(log, os.path.getsize(log) - len(self.data["events"]) // 2)
            os.kill(os.getpid(), signal.SIGKILL)


def trial(loop: Loop, scenario: Scenario, scratch: Scratch, with_code: bool, crash_at: int | None = None) -> Trace:
    scratch.reset(with_code=with_code, with_records=AS_IT_IS in scenario.records.values())
    folder, journal = f"{scratch.root}/{RUNS}/test", f"{scratch.root}.journal"
    files.remove(journal)

    def go(run: _Crashing, is_resumed: bool) -> Scripted:
        effects = Scripted(scratch, scenario, journal, run.may_crash)
        with run:
            if is_resumed:
                Engine(run, effects).resume()
            else:
                scratch.write(effects.filled(scenario.files))
                given = {**dict.fromkeys(_blanks(loop), scenario.target), **effects.filled(scenario.context)}
                Engine(run, effects).start(loop, context_for(loop, {"auto_prove": "true", **given}))
        return effects

    if crash_at:
        if (child := os.fork()) == 0:
            try:
                with suppress(Undecided):
                    go(_Crashing(folder, crash_at), False)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
    effects = go(run := _Crashing(folder, None), bool(crash_at))
    lines = map(json.loads, files.peek(f"{folder}/events.jsonl").splitlines())
    events = [{**event, "ts": ""} for event in lines if event["event"] != "loop_resume"]
    return Trace(events, effects.done(), run.data, run.stops)


def _blanks(loop: Loop) -> list[str]:
    """The context values that a loop cannot run without, or takes its targets from."""
    texts = " ".join(text for state in loop.states.values() for text in state.targets or ())
    names = (name for name, value in loop.context.items() if not value)
    return [name for name in names if name in loop.required_inputs or f"${{context.{name}}}" in texts]
