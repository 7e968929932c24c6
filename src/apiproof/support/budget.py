"""How long the work at hand may take. A hook has seconds; a command takes as long as it needs."""

from __future__ import annotations

import time


class Budget:
    """Time that starts to run when the budget is made. Whatever may be slow takes one as an argument."""

    def __init__(self, seconds: float | None) -> None:
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._shares: dict[str, Budget] = {}

    @property
    def is_limited(self) -> bool:
        """Limited work also refuses very large input, and does not use the network."""
        return self._deadline is not None

    def remaining(self) -> float:
        """In seconds, never below zero, and infinite if there is no limit."""
        if self._deadline is None:
            return float("inf")
        return max(self._deadline - time.monotonic(), 0)

    def allows(self, seconds: float) -> bool:
        return self.remaining() > seconds

    def at_most(self, seconds: float) -> Budget:
        """A part of this budget that starts now. A part of an unlimited budget is unlimited too."""
        if not self.is_limited:
            return self
        return Budget(min(seconds, self.remaining()))

    def share_for(self, job: str, seconds: float) -> Budget:
        """One part for all the work of a kind, which starts when it is first asked for."""
        if job not in self._shares:
            self._shares[job] = self.at_most(seconds)
        return self._shares[job]


UNLIMITED = Budget(None)
