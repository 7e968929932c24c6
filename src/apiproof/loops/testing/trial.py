"""One run of a scenario, whole or with a crash in it."""

from __future__ import annotations

import json
import os
import signal
from contextlib import suppress
from typing import Any

from apiproof.loops.definition import Loop
from apiproof.loops.engine import Engine, context_for
from apiproof.loops.run import RUNS, Run
from apiproof.loops.testing.journal import Journal
from apiproof.loops.testing.scenario import REAL_RECORD, Scenario
from apiproof.loops.testing.scratch import Scratch
from apiproof.loops.testing.scripted import ScriptedEffects
from apiproof.loops.testing.trace import Trace
from apiproof.support import files
from apiproof.support.errors import Undecided


class _CrashingRun(Run):
    """It can die in the worst place: with the checkpoint written, and only half of its events in the log."""

    def __init__(self, folder: str, crash_at: int | None = None) -> None:
        super().__init__(folder, on_event=lambda _: None)
        self.crash_points = 0
        self._crash_at = crash_at

    def pass_crash_point(self) -> None:
        self.crash_points += 1
        if self.crash_points == self._crash_at:
            os.truncate(self.log_path, os.path.getsize(self.log_path) - len(self.checkpoint["events"]) // 2)
            os.kill(os.getpid(), signal.SIGKILL)


class Trial:
    def __init__(self, loop: Loop, scenario: Scenario, scratch: Scratch, *, with_code: bool) -> None:
        self._loop = loop
        self._scenario = scenario
        self._scratch = scratch
        self._with_code = with_code
        self._folder = f"{scratch.root}/{RUNS}/test"
        self._journal = Journal(f"{scratch.root}.journal")

    def run(self) -> Trace:
        self._reset()
        with _CrashingRun(self._folder) as run:
            self._start(run)
        return self._trace(run)

    def crash_and_resume(self, crash_at: int) -> Trace:
        """A child process runs the loop and is killed at that crash point. This process then resumes it."""
        self._reset()
        child = os.fork()
        if child == 0:
            try:
                with suppress(Undecided), _CrashingRun(self._folder, crash_at) as doomed_run:
                    self._start(doomed_run)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        with _CrashingRun(self._folder) as run:
            Engine(run, self._effects_for(run)).resume()
        return self._trace(run)

    def _reset(self) -> None:
        with_records = REAL_RECORD in self._scenario.records.values()
        self._scratch.reset(with_code=self._with_code, with_records=with_records)
        self._journal.clear()

    def _effects_for(self, run: _CrashingRun) -> ScriptedEffects:
        return ScriptedEffects(self._scratch, self._scenario, self._journal, run.pass_crash_point)

    def _start(self, run: _CrashingRun) -> None:
        effects = self._effects_for(run)
        self._scratch.write(effects.expand(self._scenario.files))
        context = {"auto_prove": "true"}
        context.update(dict.fromkeys(_inputs_to_fill(self._loop), self._scenario.target))
        context.update(effects.expand(self._scenario.context))
        Engine(run, effects).start(self._loop, context_for(self._loop, context))

    def _trace(self, run: _CrashingRun) -> Trace:
        return Trace(
            events=_comparable_events(run),
            journal=self._journal.entries(),
            status=run.status,
            end_state=run.checkpoint["state"],
            reason=run.checkpoint.get("reason"),
            crash_points=run.crash_points,
        )


def _comparable_events(run: Run) -> list[dict[str, Any]]:
    """The logged events, without what a crash is allowed to change."""
    events = []
    for line in files.peek(run.log_path).splitlines():
        event = json.loads(line)
        if event["event"] != "loop_resume":
            events.append({**event, "ts": ""})
    return events


def _inputs_to_fill(loop: Loop) -> list[str]:
    """The empty context values that a loop cannot run without, or takes its targets from."""
    targets: list[str] = []
    for state in loop.states.values():
        targets += state.targets or []
    targets_text = " ".join(targets)
    empty_names = [name for name, value in loop.context.items() if not value]
    return [name for name in empty_names if name in loop.required_inputs or f"${{context.{name}}}" in targets_text]
