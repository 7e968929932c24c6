"""The record format. Importing this costs several hook calls, so only the index does, when a record has changed."""

from __future__ import annotations

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, StringConstraints, ValidationError, model_validator

from apiproof.registry import dates
from apiproof.support import markdown
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

_SAME_WORD = {"passed": "pass", "failed": "fail", "python": "pypi", "pip": "pypi", "node": "npm", "javascript": "npm"}


def _word(value: object) -> object:
    return _SAME_WORD.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value


Word = BeforeValidator(_word)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Fields(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, fields: object) -> object:
        """A key's letter case does not matter, and an empty value is an absent one."""
        if not isinstance(fields, dict):
            return fields
        return {str(key).strip().lower(): value for key, value in fields.items() if value not in (None, "")}


class _Claim(_Fields):
    claim: str
    result: Annotated[Literal["pass", "fail", "untested"], Word] = "untested"
    observed: str | None = None
    was: str | None = None


class _Proof(_Fields):
    path: Name
    folder: Name = "."
    env: list[Name] = []
    runtime: str | None = None
    receipt: str | None = None


class _Package(_Fields):
    name: Name
    ecosystem: Annotated[Literal["pypi", "npm"] | None, Word] = None
    version: Name | None = None
    missing: dict[str, str] = {}


class _Record(_Fields):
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
    try:
        fields = _Record.model_validate(markdown.read(text)).model_dump()
    except ValidationError as error:
        raise Undecided(cause_of(error)) from None
    if day := dates.parse(fields["date"]):
        fields.update(date=day.isoformat(), day=(day - date(1970, 1, 1)).days)
    return fields


def keys() -> set[str]:
    """Every key that is ours, at any depth. A rewrite keeps all others."""
    return {key for model in (_Record, _Claim, _Package, _Proof) for key in model.model_fields}


def cause_of(error: ValidationError) -> str:
    first = error.errors()[0]
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in first["loc"])
    if first["type"] == "missing":
        return f"has no {place}"
    if first["type"] == "value_error":
        return f"is not valid: {first['msg'].removeprefix('Value error, ')}"
    wanted = "should be `key: value` lines" if first["type"] == "model_type" else first["msg"].removeprefix("Input ")
    shown = f" {one_line(first['input'], 40)!r}" if isinstance(first["input"], str) else ""
    return f"has a bad {place}{shown}: it {wanted}"
