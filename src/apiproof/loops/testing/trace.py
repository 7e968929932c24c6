"""What one run of a scenario did, and how that differs from what was expected."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from apiproof.loops.run import BROKEN, EXIT_CODES
from apiproof.loops.testing.journal import Activity, Entry
from apiproof.loops.testing.outcome import Fault
from apiproof.loops.testing.scenario import Expectation


@dataclass(frozen=True)
class Trace:
    events: list[dict[str, Any]]  # with their times blanked
    journal: list[Entry]
    status: str
    end_state: str
    reason: str | None
    crash_points: int  # the number of places where it could have crashed

    @property
    def initial_record_states(self) -> list[str | None]:
        """One for each target that the run met."""
        return [entry.record_state for entry in self.journal if entry.activity is Activity.SAW_TARGET]

    @property
    def explorations(self) -> int:
        return len([entry for entry in self.journal if entry.activity is Activity.EXPLORED_TARGET])

    def faults(self, expect: Expectation, file: str) -> list[Fault]:
        transition = self._last_transition(self.events)
        return [Fault(transition, expected, actual, file) for expected, actual in self._mismatches(expect)]

    def _mismatches(self, expect: Expectation) -> list[tuple[str, str]]:
        """Pairs of what was expected and what happened. An unexpected error hides all that follows from it."""
        exit_code = EXIT_CODES[self.status]
        actual_exit = f"exit {exit_code}, in {self.end_state}"
        if self.reason:
            actual_exit += f" ({self.reason})"
        if self.status == BROKEN and str(expect.exit) != str(exit_code):
            return [(f"exit {expect.exit or '0 or 1'}", actual_exit)]
        mismatches = []
        if _is_unmet(expect.end, self.end_state):
            mismatches.append((f"end {expect.end}", f"end {self.end_state}"))
        if _is_unmet(expect.exit, exit_code):
            mismatches.append((f"exit {expect.exit}", actual_exit))
        if _is_unmet(expect.explorations, self.explorations):
            mismatches.append((f"explorations {expect.explorations}", f"explorations {self.explorations}"))
        visits = Counter(event["state"] for event in self.events if event["event"] == "state_enter")
        for name, times in expect.visits.items():
            if times != str(visits[name]):
                mismatches.append((f"visits to {name} {times}", f"visits to {name} {visits[name]}"))
        return mismatches

    def first_difference(self, resumed: Trace, file: str) -> Fault | None:
        """Where a run that crashed and was resumed departs from this one."""
        for index, (expected, actual) in enumerate(zip_longest(self.events, resumed.events)):
            if expected != actual:
                transition = self._last_transition(self.events[: index + 1])
                return Fault(transition, f"after a crash too, {expected}", str(actual), file)
        if self.journal != resumed.journal:
            transition = self._last_transition(self.events)
            return Fault(transition, f"after a crash too, {self._journal_text()}", resumed._journal_text(), file)
        return None

    def _journal_text(self) -> str:
        return str([entry.as_row() for entry in self.journal])

    def _last_transition(self, events: list[dict[str, Any]]) -> str:
        for event in reversed(events):
            if event["event"] == "route":
                return f"{event['state']} -> {event['to']}"
        return f"start -> {self.end_state}"


def _is_unmet(expected: int | str, actual: int | str) -> bool:
    return expected != "" and str(expected) != str(actual)
