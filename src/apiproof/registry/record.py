"""A record as the rest of apiproof sees it, once it has been read and validated."""

from __future__ import annotations

import re

from apiproof.packages.package import Package, canonical
from apiproof.project.root import RECORDS
from apiproof.source.code import NPM, PYPI
from apiproof.support.struct import Struct
from apiproof.support.text import sentence_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

PASS, FAIL, UNTESTED = "pass", "fail", "untested"
PROVEN, STALE, REFUTED, MISSING = "proven", "stale", "refuted", "missing"
PROOF_IS_GONE = "its proof is gone"
IN_CONFLICT = "is in a merge conflict"
RECORD_IN_CONFLICT = f"it {IN_CONFLICT}"
PROOF_IN_CONFLICT = f"its proof {IN_CONFLICT}"
OUTPUT_IN_CONFLICT = f"its output {IN_CONFLICT}"
_MOST_DOTTED_PARTS = 4  # in a package's name
_BEFORE_A_NAME = "\"'`([*"
_INSIDE_A_NAME = "_.-/+#"


class Claim(Struct):
    claim: str
    result: str
    observed: str | None = None  # what a failing run saw, or why the claim is untested
    was: str | None = None  # "true on 0.27.2", if the result has changed
    packages: tuple[str, ...] = ()  # those that its test used, by the names that they are installed under
    names: tuple[str, ...] = ()  # that its test used: `yaml.safe_load`, `httpx.Client.get`, `httpx.Client(proxies=)`

    @property
    def key(self) -> str:
        """Two claims are the same whatever their letter case, spacing or full stop."""
        return sentence_key(self.claim)

    @property
    def is_assumed(self) -> bool:
        return self.result == UNTESTED and not self.observed

    @property
    def is_in_doubt(self) -> bool:
        """Whether code that relies on it may be wrong: it is false, or its result has changed."""
        return self.result == FAIL or bool(self.was)

    def as_plain(self) -> dict[str, object]:
        """The fields that are not empty, for YAML."""
        return {key: list(value) if isinstance(value, tuple) else value for key, value in self.given().items()}


class KeptProof(Struct):
    path: str  # from the project's root, as is the folder
    folder: str = "."
    env: tuple[str, ...] = ()
    runtime: str | None = None
    receipt: str | None = None


class Covered(Struct):
    """A package that a record is about."""

    name: str
    ecosystem: str | None = None
    version: str | None = None
    guessed: bool = False  # from the target's first word
    missing: tuple[tuple[str, str], ...] = ()  # dotted names that the run found absent, each with the error

    def spellings(self, ecosystem: str) -> list[str]:
        """The names that the package may have there, the longest first.

        A guess may go on past the name, as `httpx.Client` and `zod/v4` do, or be a brand, as `Next.js` is.
        """
        if not self.guessed:
            return [self.name]
        if ecosystem == NPM:
            length = 2 if self.name.startswith("@") else 1
            name = "/".join(self.name.split("/")[:length])
            if name.endswith(".js"):
                return [name, name.removesuffix(".js")]
            return [name]
        parts = self.name.split(".")[:_MOST_DOTTED_PARTS]
        return [".".join(parts[:length]) for length in range(len(parts), 0, -1)]

    def index_keys(self) -> set[str]:
        return {canonical(name) for name in self.spellings(PYPI) + self.spellings(NPM)}

    def is_about(self, package: Package) -> bool:
        if self.ecosystem not in (None, package.ecosystem):
            return False
        return any(package.is_called(name) for name in self.spellings(package.ecosystem))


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
        """From what `schema.parse` returns."""
        nested: dict[str, Any] = {
            "assertions": tuple(_claim_from_plain(claim) for claim in fields["assertions"]),
            "packages": tuple(_covered_from_plain(package) for package in fields["packages"]),
            "proof": _proof_from_plain(fields["proof"]),
        }
        return cls(file, **(fields | nested))

    @property
    def path(self) -> str:
        return f"{RECORDS}/{self.file}"

    @property
    def covers(self) -> tuple[Covered, ...]:
        """The packages that it lists, else its `proven_package`, else the first word of its target."""
        if self.packages:
            return self.packages
        if self.proven_package:
            return (Covered(self.proven_package, version=self.proven_version),)
        guess = first_word(self.target)
        if not guess.name:
            return ()
        return (guess.replace(version=self.proven_version),)

    def is_about(self, package: Package) -> bool:
        return not self.is_about_no_package and any(covered.is_about(package) for covered in self.covers)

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

    def narrowed_to(self, package_names: Iterable[str]) -> Record | None:
        """With only the claims that count for the package of these names. None if no run decided one of those.

        A claim that lists no packages, as in an older record, counts for all that the record covers.
        """
        if not any(claim.packages for claim in self.assertions):
            return self
        wanted = set(map(canonical, package_names))
        claims = []
        for claim in self.assertions:
            if not claim.packages or wanted.intersection(map(canonical, claim.packages)):
                claims.append(claim)
        if all(claim.result == UNTESTED for claim in claims):
            return None
        return self.replace(assertions=tuple(claims))

    @property
    def has_two_sides(self) -> bool:
        return self.tampering in (RECORD_IN_CONFLICT, PROOF_IN_CONFLICT)

    def with_claims_of(self, others: list[Record]) -> Record:
        """Where several state a claim, the first that decided it counts."""
        claims: dict[str, Claim] = {}
        for record in (self, *others):
            for claim in record.assertions:
                if claim.key not in claims or (claims[claim.key].result == UNTESTED and claim.result != UNTESTED):
                    claims[claim.key] = claim
        return self.replace(assertions=tuple(claims.values()))

    def claims(self, result: str) -> list[Claim]:
        return [claim for claim in self.assertions if claim.result == result]


def _claim_from_plain(fields: dict[str, Any]) -> Claim:
    packages, names = tuple(fields["packages"]), tuple(fields["names"])
    return Claim(fields["claim"], fields["result"], fields["observed"], fields["was"], packages, names)


def _covered_from_plain(fields: dict[str, Any]) -> Covered:
    missing = tuple(fields["missing"].items())
    return Covered(fields["name"], fields["ecosystem"], fields["version"], missing=missing)


def _proof_from_plain(fields: dict[str, Any] | None) -> KeptProof | None:
    if fields is None:
        return None
    return KeptProof(fields["path"], fields["folder"], tuple(fields["env"]), fields["runtime"], fields["receipt"])


def slug(target: str) -> str:
    """The target as a file name, less its extension."""
    words = re.sub(r"[^\w\s-]", "", target)
    return re.sub(r"[-\s]+", "-", words).strip("-").lower()


def target_words(target: str) -> list[str]:
    """Equal for targets that differ only in letter case, spacing or how an accent is typed."""
    if not target.isascii():
        from unicodedata import normalize

        target = normalize("NFC", target)
    return target.casefold().split()


def first_word(target: str) -> Covered:
    """The target's first word, less the punctuation, extras or version around it: "`httpx[http2]==0.28`:" is httpx."""
    words = target.split()
    word = words[0].lstrip(_BEFORE_A_NAME) if words else ""
    end = 1  # the first character may be any, such as the @ of a scope
    while end < len(word) and (word[end].isalnum() or word[end] in _INSIDE_A_NAME):
        end += 1
    return Covered(word[:end].rstrip("./-"), guessed=True)
