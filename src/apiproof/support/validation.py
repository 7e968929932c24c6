"""Validates what people and models typed, and says in one line what is wrong."""

from __future__ import annotations

from typing import TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

M = TypeVar("M", bound=BaseModel)
_SHOWN_VALUE_LENGTH = 40


class Loose(BaseModel):
    """A model in which a key's letter case does not matter, and an empty value is an absent one."""

    @model_validator(mode="before")
    @classmethod
    def _normalise(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        return {str(key).strip().lower(): value for key, value in fields.items() if value not in (None, "")}


def validated(model: type[M], fields: object) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Undecided(_cause(error)) from None


def _cause(error: ValidationError) -> str:
    """The first problem, worded to follow a file's name."""
    problem = error.errors()[0]
    place = " ".join(_step_name(step) for step in problem["loc"])
    if problem["type"] == "missing":
        return f"has no {place}"
    if problem["type"] == "value_error":
        return f"is not valid: {problem['msg'].removeprefix('Value error, ')}"
    if isinstance(problem["input"], str):
        place += f" {one_line(problem['input'], _SHOWN_VALUE_LENGTH)!r}"
    if problem["type"] == "model_type":
        return f"has a bad {place}: it should be `key: value` lines"
    return f"has a bad {place}: it {problem['msg'].removeprefix('Input ')}"


def _step_name(step: str | int) -> str:
    """A key as it is, and a list's item as people count them."""
    return f"#{step + 1}" if isinstance(step, int) else step
