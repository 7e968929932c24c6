"""Finds unfinished issues that wait for each other."""

from __future__ import annotations

from apiproof.issues.issue import Issue
from apiproof.issues.tracker import Tracker


class CycleFinder:
    """It remembers which issues lead to no cycle, so that a long chain is walked once for a whole sprint."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._cleared: set[str] = set()

    def first_cycle(self, issue: Issue) -> list[str]:
        """The names in the first cycle that the issue waits for, ending with the first again. Empty if none.

        The search is depth first. It does not recurse, since a chain may be longer than Python's stack allows.
        """
        trail = {issue.name: iter(issue.blockers)}  # each issue on the way here, with its blockers still to visit
        while trail:
            deepest = next(reversed(trail))
            blocker_name = next(trail[deepest], None)
            if blocker_name is None:
                del trail[deepest]
                self._cleared.add(deepest)
                continue
            blocker = self._tracker.find(blocker_name)
            if blocker is None or blocker.is_finished or blocker.name in self._cleared:
                continue
            if blocker.name in trail:
                names = list(trail)
                return [*names[names.index(blocker.name) :], blocker.name]
            trail[blocker.name] = iter(blocker.blockers)
        return []
