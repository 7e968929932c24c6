"""What a state comes to: its outcome, and the values that `capture` keeps."""

from __future__ import annotations

import json

from apiproof.loops.definition import BLOCKED, NO, YES, State
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OUTPUT_LIMIT = 100_000  # bytes; a value reaches a shell as a variable, and Linux allows one 128 KB
_CUT_MARK = b"\n[cut]\n"
_CUT_ALLOWANCE = 20  # bytes over the limit, so that what was cut once is not cut again
_OUTCOME_BY_VERDICT = {YES: YES, "true": YES, NO: NO, "false": NO, BLOCKED: BLOCKED}


class Result(Struct):
    outcome: str
    captured: dict[str, Any]


class ActionFailed(Undecided):
    """An error that still has output to capture."""

    def __init__(self, message: str, captured: dict[str, Any]) -> None:
        super().__init__(message)
        self.captured = captured


def shell_result(exit_code: int, output: str, errors: str = "") -> Result:
    """The keys of a JSON object that the command prints can be used as fields."""
    captured = _json_object_in(output)
    captured.update(output=truncate(output.rstrip("\n")), stderr=errors, exit_code=exit_code)
    return Result(YES if exit_code == 0 else NO, captured)


def _json_object_in(output: str) -> dict[str, Any]:
    if not output.lstrip().startswith("{"):
        return {}
    try:
        return dict(json.loads(output))
    except (ValueError, RecursionError):
        return {}


def prompt_result(state: State, text: str, answer: dict[str, Any] | None) -> Result:
    if state.schema is None:
        return Result(YES, {"output": truncate(text)})
    required = _required_keys(state.schema)
    if answer is None or (required and not answer):
        raise Undecided("the model gave no answer for the schema")
    for key in required:
        if key not in answer:
            raise Undecided(f"the model's answer has no {key}")
    verdict = str(answer.get("verdict", YES)).lower()
    if verdict not in _OUTCOME_BY_VERDICT:
        raise Undecided(f"the verdict {one_line(verdict, 40)!r} is none of yes, no and blocked")
    return Result(_OUTCOME_BY_VERDICT[verdict], {"output": json.dumps(answer, ensure_ascii=False), **answer})


def _required_keys(schema: dict[str, Any]) -> list[str]:
    """A verdict is required wherever the schema has one, or its absence would pass for a yes."""
    keys = list(schema.get("required", ()))
    if "verdict" in schema.get("properties", ()):
        keys.append("verdict")
    return keys


def truncate(text: str) -> str:
    """Long text loses its middle."""
    data = text.encode(errors="replace")
    if len(data) > OUTPUT_LIMIT + _CUT_ALLOWANCE:
        half = OUTPUT_LIMIT // 2
        data = data[:half] + _CUT_MARK + data[-half:]
    return data.decode(errors="replace")
