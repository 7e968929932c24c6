"""The record format. Importing this costs several hook calls, so only the index does, when a record has changed."""

from __future__ import annotations

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints

from apiproof.registry import dates
from apiproof.support import markdown
from apiproof.support.validation import Loose, validated

_EPOCH = date(1970, 1, 1)
_SYNONYMS = {"passed": "pass", "failed": "fail", "python": "pypi", "pip": "pypi", "node": "npm", "javascript": "npm"}


def _standard_word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return _SYNONYMS.get(word, word)


def _package_fields(value: object) -> object:
    """A package may be given by its name alone."""
    return {"name": value} if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Word = BeforeValidator(_standard_word)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]


class _Claim(Loose):
    claim: str
    result: Annotated[Literal["pass", "fail", "untested"], Word] = "untested"
    observed: str | None = None
    was: str | None = None
    packages: Names = []
    names: Names = []


class _Proof(Loose):
    path: Name
    folder: Name = "."
    env: list[Name] = []
    runtime: str | None = None
    receipt: str | None = None


class _Package(Loose):
    name: Name
    ecosystem: Annotated[Literal["pypi", "npm"] | None, Word] = None
    version: Name | None = None
    missing: dict[str, str] = {}


class _Record(Loose):
    target: Name
    date: Name
    status: Annotated[Literal["proven", "refuted", "stale"], Word] = "proven"
    assertions: list[_Claim] = []
    raw_output_path: str | None = None
    proven_package: Name | None = None
    proven_version: Name | None = None
    packages: list[Annotated[_Package, BeforeValidator(_package_fields)]] = []
    proof: _Proof | None = None


def parse(text: str) -> dict[str, Any]:
    """The fields of a `Record`, as plain data."""
    fields = validated(_Record, markdown.read(text)).model_dump()
    if proven_on := dates.parse(fields["date"]):
        fields["date"] = proven_on.isoformat()
        fields["day"] = (proven_on - _EPOCH).days
    return fields


def keys() -> set[str]:
    """Every key that is ours, at any depth. A rewrite keeps all others."""
    return {*_Record.model_fields, *_Claim.model_fields, *_Package.model_fields, *_Proof.model_fields}
