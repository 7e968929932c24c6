"""Runs the user's own Claude Code on one prompt, with the plugin loaded and only the permissions that are listed."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from apiproof.support import files, home, process, sandbox
from apiproof.support.documents import string, strings, table, tables
from apiproof.support.errors import Undecided
from apiproof.support.scratch import scratch_folder
from apiproof.support.text import one_line

_SIGN_IN_IS_HIDDEN = (
    "Claude Code's sandbox hides its sign-in from commands. Run the skill in this conversation, such as"
    " /apiproof:explore-api, or use a terminal, or add this command to sandbox.excludedCommands"
)


@dataclass(frozen=True)
class Ending:
    failure: str | None = None  # the client or the API failed, or the time ran out
    out_of_turns: bool = False
    text: str = ""  # the model's last message
    answer: dict[str, object] | None = None  # what it gave for the schema, if it did


def find_client() -> str:
    if chosen := os.environ.get("APIPROOF_CLAUDE"):
        if path := _program(chosen):
            return path
        # The user chose it, so no other client stands in for it.
        raise Undecided(f"Claude Code was not found: APIPROOF_CLAUDE is {chosen}, which is not a program")
    running = os.environ.get("CLAUDE_CODE_EXECPATH")
    if running and (path := _program(running)):
        return path
    if path := process.find("claude"):
        return path
    raise Undecided("Claude Code was not found. Put `claude` on PATH, or set APIPROOF_CLAUDE")


def _program(name: str) -> str | None:
    """The executable file that a path, or a name on PATH, stands for."""
    path = os.path.abspath(name) if "/" in name else process.find(name)
    if path and os.path.isfile(path) and os.access(path, os.X_OK):
        return path
    return None


def quoted(text: str) -> str:
    """Text as one argument of a skill. The client would run !`…` and read @path, so those are escaped as in JSON."""
    literal = json.dumps(text, ensure_ascii=False)
    return literal.replace("`", "\\u0060").replace(" @", " \\u0040").replace("$", "\\u0024")


def escape_for_rule(text: str) -> str:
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
    """With `tools=None` the model has all of the client's tools."""
    command = [find_client(), "-p", "--output-format", "json", "--max-turns", str(turns)]
    # `dontAsk` refuses whatever is not allowed here or by the user's own settings.
    command += ["--permission-mode", "dontAsk", "--strict-mcp-config", "--no-session-persistence"]
    if sandbox.is_on():  # it confines the new client and all its commands, and no second one can start inside it
        command += ["--settings", json.dumps({"sandbox": {"enabled": False}})]
    if schema:
        command += ["--json-schema", json.dumps(schema)]
    if dollars:
        command += ["--max-budget-usd", f"{dollars:g}"]
    if _needs_plugin(prompt, tools):
        command += ["--plugin-dir", home.plugin_dir()]
    if allowed:
        command += ["--allowedTools", *allowed]
    if tools is not None:
        command += ["--tools", ",".join(tools)]
    if refused:
        command += ["--disallowedTools", *refused]

    env = {**os.environ, home.UNATTENDED: "1"}
    with _shell_settings() as variables:
        stdin = prompt.encode(errors="replace")
        finished = process.run(command, cwd=cwd, timeout=timeout, env=env | variables, stdin=stdin)
    return _ending(finished, timeout)


@contextmanager
def _shell_settings() -> Iterator[dict[str, str]]:
    """In the sandbox the client cannot save its shell's PATH, so its commands would not find apiproof."""
    if not sandbox.is_on():
        yield {}
        return
    path = os.pathsep.join([*os.get_exec_path(), f"{home.plugin_dir()}/bin"])
    with scratch_folder() as folder:
        files.write(f"{folder}/env.sh", os.fsencode(f"export PATH={shlex.quote(path)}\n"), durable=False)
        yield {"CLAUDE_ENV_FILE": f"{folder}/env.sh"}


def _needs_plugin(prompt: str, tools: Sequence[str] | None) -> bool:
    """The plugin has the skills, and the hooks that watch the tools."""
    has_tools = tools is None or len(tools) > 0
    return has_tools or prompt.startswith("/")


def _ending(finished: process.Finished, timeout: float) -> Ending:
    if finished.code is None:
        return Ending(failure=f"Claude Code was stopped after {timeout:g} seconds")
    result = _result_event(finished.text)
    if result.get("subtype") == "error_max_turns":
        return Ending(out_of_turns=True)
    text = string(result.get("result"))
    if finished.code != 0 or result.get("is_error") or not result:
        cause = text or " ".join(strings(result.get("errors"))) or finished.cause()
        return Ending(failure=_with_advice(f"Claude Code failed: {one_line(cause)}"))
    return Ending(text=text, answer=table(result.get("structured_output")) or None)


def _with_advice(failure: str) -> str:
    if sandbox.is_on() and "/login" in failure:
        return f"{failure}. {_SIGN_IN_IS_HIDDEN}"
    return sandbox.with_network_advice(failure)


def _result_event(output: str) -> dict[str, Any]:
    """The last one. With the user's `verbose` setting, it comes at the end of a list of events."""
    for line in reversed(output.split("\n")):
        try:
            events = tables(json.loads(line))
        except ValueError:
            continue
        results = [event for event in events if event.get("type") == "result"]
        if results:
            return results[-1]
    return {}
