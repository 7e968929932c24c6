"""A finding is data with a code and a place. The hooks and the CLI only render it."""

from __future__ import annotations

from apiproof.packages.package import Package
from apiproof.registry.evidence import Evidence
from apiproof.support.struct import Struct

NO_SUCH_NAME, RULE = "no-such-name", "rule"  # the other codes are the states of evidence


class Finding(Struct):
    path: str
    line: int
    code: str
    package: Package
    message: str  # one line: the name, the version, the reason, and what resolves it
    evidence: Evidence | None = None  # if it is about a lack of proof
    absence: str = ""  # what to do about the package's not being installed
    may_deny: bool = True  # in block mode

    @property
    def text(self) -> str:
        return f"{self.message} {self.absence}".rstrip()

    @property
    def key(self) -> str:
        """What makes it the same finding in another version of the file."""
        return self.package.key if self.evidence else self.message.partition(". ")[0]
