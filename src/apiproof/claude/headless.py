"""Runs the user's own Claude Code on one prompt, with the plugin loaded and only the permissions that are listed."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

from apiproof.support import home, process
from apiproof.support.documents import string, strings, table, tables
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import one_line


class Ending(Struct):
    failure: str | None = None  # the client or the API failed, or the time ran out
    out_of_turns: bool = False
    text: str = ""  # the model's last words
    answer: dict[str, object] | None = None  # what it gave for the schema, if it did


def find_client() -> str:
    for variable in ("APIPROOF_CLAUDE", "CLAUDE_CODE_EXECPATH"):
        if name := os.environ.get(variable):
            path = os.path.abspath(name) if "/" in name else process.find(name)
            if path and os.path.isfile(path) and os.access(path, os.X_OK):
                return path
            if variable == "APIPROOF_CLAUDE":  # a choice, so no other client stands in for it
                raise Undecided(f"Claude Code was not found: {variable} is {name}, which is not a program")
    if path := process.find("claude"):
        return path
    raise Undecided("Claude Code was not found. Put `claude` on PATH, or set APIPROOF_CLAUDE")


def quoted(text: str) -> str:
    """Text as one argument of a skill. The client would run !`…` and read @path, so those are escaped as in JSON."""
    return (
        json.dumps(text, ensure_ascii=False).replace("`", "\\u0060").replace(" @", " \\u0040").replace("$", "\\u0024")
    )


def in_rule(text: str) -> str:
    """Text as part of a path in a permission rule, where other characters would be read as syntax."""
    return re.sub(r"[^\w/. -]", "?", text)


def run(
    prompt: str,
    *,
    cwd: str,
    turns: int,
    timeout: float,
    dollars: float | None = None,
    tools: Sequence[str] | None = (),
    allowed: Sequence[str] = (),
    refused: Sequence[str] = (),
    schema: dict[str, object] | None = None,
) -> Ending:
    """`dontAsk` refuses whatever is not allowed here or by the user's own settings. None is all tools."""
    command = [find_client(), "-p", "--output-format", "json", "--max-turns", str(turns)]
    command += ["--permission-mode", "dontAsk", "--strict-mcp-config", "--no-session-persistence"]
    command += ["--json-schema", json.dumps(schema)] if schema else []
    command += ["--max-budget-usd", f"{dollars:g}"] if dollars else []
    command += ["--plugin-dir", home.plugin_dir()] if tools is None or tools or prompt.startswith("/") else []
    command += ["--allowedTools", *allowed] if allowed else []
    command += [] if tools is None else ["--tools", ",".join(tools)]
    command += ["--disallowedTools", *refused] if refused else []
    env = {**os.environ, home.UNATTENDED: "1"}
    done = process.run(command, cwd=cwd, timeout=timeout, env=env, stdin=prompt.encode(errors="replace"))
    if done.code is None:
        return Ending(f"Claude Code was stopped after {timeout:g} seconds")
    result = _result(done.text)
    if result.get("subtype") == "error_max_turns":
        return Ending(out_of_turns=True)
    if done.code or result.get("is_error") or not result:
        cause = string(result.get("result")) or " ".join(strings(result.get("errors"))) or done.cause()
        return Ending(f"Claude Code failed: {one_line(cause)}")
    return Ending(text=string(result.get("result")), answer=table(result.get("structured_output")) or None)


def _result(output: str) -> dict[str, object]:
    """With the user's `verbose` setting, the output is a list of events that ends with the result."""
    for line in reversed(output.split("\n")):
        try:
            return table(next(each for each in reversed(tables(json.loads(line))) if each.get("type") == "result"))
        except (ValueError, StopIteration):
            continue
    return {}
