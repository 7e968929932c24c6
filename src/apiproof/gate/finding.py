"""A finding is data with a code and a place. The hooks and the CLI only render it."""

from __future__ import annotations

from apiproof.packages.package import Package
from apiproof.registry.evidence import Evidence
from apiproof.support.struct import Struct

# A finding about a lack of proof has the state of the evidence as its code. These are the other codes.
NO_SUCH_NAME = "no-such-name"
BAD_ARGUMENTS = "bad-arguments"
DEPRECATED = "deprecated"
RULE = "rule"


class Finding(Struct):
    path: str  # empty if it is about a command
    line: int
    code: str
    package: Package
    message: str  # one line: the name, the version, the reason, and what resolves it
    evidence: Evidence | None = None  # if it is about a lack of proof
    install_advice: str = ""  # if the package is not installed
    may_deny: bool = True  # in block mode
    is_tentative: bool = False  # the next edit may resolve it, so it waits for the end of the turn

    @property
    def text(self) -> str:
        return f"{self.message} {self.install_advice}".rstrip()

    @property
    def is_wrong_call(self) -> bool:
        return self.code in (NO_SUCH_NAME, BAD_ARGUMENTS)

    @property
    def key(self) -> str:
        """What makes it the same finding in another version of the file."""
        if self.evidence:
            return self.package.key
        first_sentence, _, _ = self.message.partition(". ")
        return first_sentence


class Gap(Struct):
    """Why some of a change's calls were not checked. It must not pass for a clean result."""

    reason: str
    is_out_of_time: bool


class CallReport(Struct):
    findings: list[Finding]
    deprecations: list[Finding]
    gaps: list[Gap]


NO_CALLS = CallReport([], [], [])
