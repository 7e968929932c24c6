"""A record as the rest of apiproof sees it, once it has been read and validated."""

from __future__ import annotations

import re

from apiproof.packages.package import Package, canonical
from apiproof.project.root import RECORDS
from apiproof.source.code import NPM, PYPI
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PASS, FAIL, UNTESTED = "pass", "fail", "untested"
PROVEN, STALE, REFUTED, MISSING = "proven", "stale", "refuted", "missing"
PROOF_IS_GONE = "its proof is gone"


class Claim(Struct):
    claim: str
    result: str
    observed: str | None = None  # what a failing run saw, or why the claim is untested
    was: str | None = None  # "true on 0.27.2", if the result has changed

    @property
    def key(self) -> str:
        """Two claims are the same whatever their letter case, spacing or full stop."""
        return " ".join(self.claim.casefold().split()).rstrip(".")

    @property
    def is_assumed(self) -> bool:
        return self.result == UNTESTED and not self.observed


class KeptProof(Struct):
    path: str  # from the project's root, as is the folder
    folder: str = "."
    env: tuple[str, ...] = ()
    runtime: str | None = None
    receipt: str | None = None


class Covered(Struct):
    name: str
    ecosystem: str | None = None
    version: str | None = None
    guessed: bool = False  # from the target's first word
    missing: tuple[tuple[str, str], ...] = ()  # dotted names that the run found absent, each with the error

    def spellings(self, ecosystem: str) -> list[str]:
        """A first word may go on into the package: `httpx.Client`, `zod/v4`; or be its brand: `Next.js`."""
        if not self.guessed:
            return [self.name]
        if ecosystem == NPM:
            name = "/".join(self.name.split("/")[: 1 + self.name.startswith("@")])
            return list(dict.fromkeys([name, name.removesuffix(".js")]))
        words = self.name.split(".")
        return [".".join(words[:length]) for length in range(min(len(words), 4), 0, -1)]

    def index_keys(self) -> set[str]:
        return {canonical(name) for ecosystem in (PYPI, NPM) for name in self.spellings(ecosystem)}

    def is_about(self, package: Package) -> bool:
        ecosystem = package.ecosystem
        return self.ecosystem in (None, ecosystem) and any(map(package.is_called, self.spellings(ecosystem)))


class Record(Struct):
    file: str
    target: str
    date: str  # as an ISO date if it reads as one, else as typed
    status: str = PROVEN
    assertions: tuple[Claim, ...] = ()
    raw_output_path: str | None = None
    proven_package: str | None = None
    proven_version: str | None = None
    packages: tuple[Covered, ...] = ()
    proof: KeptProof | None = None
    day: int | None = None  # the date, in days since 1970
    tampering: str | None = None  # why the receipt no longer holds

    @classmethod
    def from_plain(cls, file: str, fields: dict[str, Any]) -> Record:
        return cls(file, **fields).replace(
            assertions=tuple(Claim(**claim) for claim in fields["assertions"]),
            packages=tuple(Covered(**{**it, "missing": tuple(it["missing"].items())}) for it in fields["packages"]),
            proof=fields["proof"] and KeptProof(**{**fields["proof"], "env": tuple(fields["proof"]["env"])}),
        )

    @property
    def path(self) -> str:
        return f"{RECORDS}/{self.file}"

    @property
    def covers(self) -> tuple[Covered, ...]:
        if self.packages:
            return self.packages
        named = Covered(self.proven_package) if self.proven_package else first_word(self.target)
        return (named.replace(version=self.proven_version),) if named.name else ()

    @property
    def is_about_no_package(self) -> bool:
        """A proof of a tool or an HTTP API says nothing about the package that shares its name."""
        return bool(self.proof and not self.packages and not self.proven_package)

    @property
    def is_only_assumed(self) -> bool:
        return bool(self.assertions) and all(claim.is_assumed for claim in self.assertions)

    @property
    def has_valid_receipt(self) -> bool:
        return bool(self.proof and self.proof.receipt and not self.tampering)

    @property
    def is_replayable(self) -> bool:
        return bool(self.proof) and self.tampering != PROOF_IS_GONE

    def claims(self, result: str) -> list[Claim]:
        return [claim for claim in self.assertions if claim.result == result]


def slug(target: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", target)).strip("-").lower()


def first_word(target: str) -> Covered:
    """Less the punctuation, extras or version around it: "`httpx[http2]==0.28`:" gives httpx."""
    word = "".join(target.split()[:1]).lstrip("\"'`([*")
    end = next((at for at, mark in enumerate(word) if not (mark.isalnum() or mark in "_.-/+#" or not at)), None)
    return Covered(word[:end].rstrip("./-"), guessed=True)
