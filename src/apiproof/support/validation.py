"""Validates what people and models typed, and says in one line what is wrong."""

from __future__ import annotations

from typing import TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

M = TypeVar("M", bound=BaseModel)


class Loose(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, fields: object) -> object:
        """A key's letter case does not matter, and an empty value is an absent one."""
        if not isinstance(fields, dict):
            return fields
        return {str(key).strip().lower(): value for key, value in fields.items() if value not in (None, "")}


def validated(model: type[M], fields: object) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Undecided(_cause(error)) from None


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in first["loc"])
    if first["type"] == "missing":
        return f"has no {place}"
    if first["type"] == "value_error":
        return f"is not valid: {first['msg'].removeprefix('Value error, ')}"
    wanted = "should be `key: value` lines" if first["type"] == "model_type" else first["msg"].removeprefix("Input ")
    shown = f" {one_line(first['input'], 40)!r}" if isinstance(first["input"], str) else ""
    return f"has a bad {place}{shown}: it {wanted}"
