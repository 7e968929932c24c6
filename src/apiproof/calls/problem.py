"""What a type checker is asked about a file, and what comes back once our own reading has had its veto."""

from __future__ import annotations

from apiproof.calls.verdict import Fault
from apiproof.packages.package import Package
from apiproof.source.code import Code
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol


class Job(Struct):
    path: str
    code: Code  # as it is to be, which may not be what is on disk
    lines: frozenset[int] | None = None  # that matter; None for all
    wants_deprecations: bool = False
    is_whole: bool = True  # false for an edit, which may be one of several that belong together
    is_compared: bool = False  # with another release, so that only what is new about this one will be reported

    def __hash__(self) -> int:
        return hash(self.path)  # hashing the text again and again would be slow

    def covers(self, first_line: int, last_line: int) -> bool:
        return self.lines is None or not self.lines.isdisjoint(range(first_line, last_line + 1))


class Problem(Struct):
    """A use of a package that will fail, or that is deprecated."""

    line: int
    package: Package
    fault: Fault
    is_tentative: bool = False  # it may be the project's own member, which the next edit is about to define


if TYPE_CHECKING:

    class Session(Protocol):
        """One running checker, for one set of installed packages. Its methods raise `ServerFailed` or `NotBuilt`."""

        def submit(self, jobs: list[Job]) -> None:
            """Start on these files, and return at once. A file may be submitted again with another text."""

        def problems(self, job: Job) -> list[Problem]:
            """Wait for a job that was submitted. Only unguarded uses that touch `job.lines` are given."""

        def close(self) -> None: ...
