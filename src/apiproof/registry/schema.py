"""The record format. Importing this costs several hook calls, so only the index does, when a record has changed."""

from __future__ import annotations

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints

from apiproof.registry import dates
from apiproof.support import markdown
from apiproof.support.validation import Loose, validated

_SAME_WORD = {"passed": "pass", "failed": "fail", "python": "pypi", "pip": "pypi", "node": "npm", "javascript": "npm"}


def _word(value: object) -> object:
    return _SAME_WORD.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value


Word = BeforeValidator(_word)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Claim(Loose):
    claim: str
    result: Annotated[Literal["pass", "fail", "untested"], Word] = "untested"
    observed: str | None = None
    was: str | None = None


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
    packages: list[Annotated[_Package, BeforeValidator(lambda it: {"name": it} if isinstance(it, str) else it)]] = []
    proof: _Proof | None = None


def parse(text: str) -> dict[str, Any]:
    """The fields of a `Record`, as plain data."""
    fields = validated(_Record, markdown.read(text)).model_dump()
    if day := dates.parse(fields["date"]):
        fields.update(date=day.isoformat(), day=(day - date(1970, 1, 1)).days)
    return fields


def keys() -> set[str]:
    """Every key that is ours, at any depth. A rewrite keeps all others."""
    return {key for model in (_Record, _Claim, _Package, _Proof) for key in model.model_fields}
