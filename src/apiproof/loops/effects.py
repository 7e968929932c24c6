"""All that a loop does to the world. `loop test` puts scripted answers in place of the model's part."""

from __future__ import annotations

import json
import os
import sys

from apiproof.loops.definition import BLOCKED, NO, YES, State
from apiproof.support import files, home, libraries
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OUTPUT_LIMIT = 100_000  # bytes; a value reaches a shell as a variable, and Linux allows one 128 KB
_READ_UP_TO = 4 * files.MB


class Result(Struct):
    outcome: str
    captured: dict[str, Any]


class Effects:
    def __init__(self, root: str) -> None:
        self.root = root

    def shell(self, state: State, script: str, variables: dict[str, str], log: str) -> Result:
        """Exit 0 is yes and 1 is no, as with apiproof's own commands. `apiproof` is this very one."""
        import shlex

        from apiproof.support import process

        ours = [sys.executable, "-I", *["-S"] * libraries.are_private(), f"{home.PACKAGE}/__main__.py"]
        os.makedirs(os.path.dirname(log), exist_ok=True)
        start = f'exec 2>{shlex.quote(log)}; apiproof() {{ {shlex.join(ours)} "$@"; }}; '
        path = os.pathsep.join([os.environ.get("PATH", os.defpath), f"{home.plugin_dir()}/bin"])
        env = {**os.environ, **{name: _cut(value) for name, value in variables.items()}, "PATH": path}
        command = [process.find("bash") or "/bin/sh", "-c", start + script]
        done = process.run(command, cwd=self.root, timeout=state.timeout, env=env, limit=_READ_UP_TO)
        errors = files.peek(log)[-OUTPUT_LIMIT // 10 :].strip()
        with open(log, "ab") as file:
            file.write(done.output)
        if done.code is None:
            raise Undecided(f"it was stopped after {state.timeout:g} seconds")
        result = shell_result(done.code, done.text, errors)
        if done.code not in (0, 1):
            last = errors.rpartition("\n")[2].removeprefix("Error: ")
            raise Failed(f"it exited with {done.code}{': ' * bool(last)}{one_line(last, 600)}", result.captured)
        return result

    def prompt(self, state: State, text: str, allowed: list[str]) -> Result:
        from apiproof.claude import headless

        limits: dict[str, Any] = {"turns": state.max_turns, "timeout": state.timeout, "dollars": state.max_cost}
        ending = headless.run(text, cwd=self.root, tools=state.tools, allowed=allowed, schema=state.schema, **limits)
        if ending.failure or ending.out_of_turns:
            raise Undecided(ending.failure or f"Claude Code used all {state.max_turns} turns")
        return prompt_result(state, ending.text, ending.answer)

    def look_at(self, target: str) -> None:
        """Called before a target's state is read."""

    def assume(self, target: str, claims: list[str]) -> None:
        libraries.load()
        from apiproof.project.project import Project
        from apiproof.proofs import recording

        checked = [recording.checked(claim, "an assumption", recording.ASSUMPTION_LIMIT) for claim in claims]
        recording.assume(recording.checked(target, "a target", recording.TARGET_LIMIT), checked, Project(self.root))

    def prove(self, target: str, claims: list[str]) -> bool:
        """Whether the registry may be believed: not if a record was typed, or its proof would not run."""
        libraries.load()
        from apiproof.project.project import Project
        from apiproof.proofs import proving, recording
        from apiproof.registry.record import STALE

        name = recording.checked(target, "a target", recording.TARGET_LIMIT)
        return proving.prove(name, Project(self.root), claims=claims).state.name != STALE

    def turn_at(self, target: str) -> files.Lock:
        """Two runs that need the same target take turns, and the second finds it proven."""
        return files.Lock(home.path("locks", digest(f"{self.root}\0{target.casefold()}")))


class Failed(Undecided):
    """An error that still has output to capture."""

    def __init__(self, message: str, captured: dict[str, Any]) -> None:
        super().__init__(message)
        self.captured = captured


def shell_result(code: int, output: str, errors: str = "") -> Result:
    """The keys of a JSON object that it prints can be used as fields."""
    try:
        fields = json.loads(output) if output.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        fields = {}
    own = {"output": _cut(output.rstrip("\n")), "stderr": errors, "exit_code": code}
    return Result(NO if code else YES, {**fields, **own})


def prompt_result(state: State, text: str, answer: dict[str, Any] | None) -> Result:
    if state.schema is None:
        return Result(YES, {"output": _cut(text)})
    needed = [*state.schema.get("required", ()), *["verdict"] * ("verdict" in state.schema.get("properties", ()))]
    lacking = [key for key in needed if key not in (answer or {})]
    if answer is None or lacking:
        raise Undecided(
            f"the model's answer has no {lacking[0]}" if answer else "the model gave no answer for the schema"
        )
    verdict = str(answer.get("verdict", YES)).lower()
    outcome = {"true": YES, "false": NO}.get(verdict, verdict)
    if outcome not in (YES, NO, BLOCKED):
        raise Undecided(f"the verdict {one_line(verdict, 40)!r} is none of yes, no and blocked")
    return Result(outcome, {"output": json.dumps(answer, ensure_ascii=False), **answer})


def _cut(text: str) -> str:
    data, half = text.encode(errors="replace"), OUTPUT_LIMIT // 2
    return (data if len(data) <= OUTPUT_LIMIT + 20 else data[:half] + b"\n[cut]\n" + data[-half:]).decode(
        errors="replace"
    )
