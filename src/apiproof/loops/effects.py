"""All that a loop does to the world. `loop test` puts scripted answers in place of the model's part.

Imports are inside the methods because a gate whose targets are all proven needs none of them, and has to be fast.
"""

from __future__ import annotations

import os
import sys

from apiproof.loops.definition import State
from apiproof.loops.results import ActionFailed, Result, prompt_result, shell_result, truncate
from apiproof.project.project import Project
from apiproof.registry.record import STALE
from apiproof.support import files, home, libraries, sandbox
from apiproof.support.errors import Undecided
from apiproof.support.text import digest, one_line

_STDOUT_LIMIT = 4 * files.MB
_STDERR_LIMIT = 10_000  # characters, from the end


class Effects:
    def __init__(self, root: str) -> None:
        self.root = root

    def shell(self, state: State, script: str, variables: dict[str, str], log_path: str) -> Result:
        """Exit 0 is yes and 1 is no, as with apiproof's own commands. Any other is an error."""
        from apiproof.support import process

        os.makedirs(os.path.dirname(log_path), exist_ok=True)
        command = [process.find("bash") or "/bin/sh", "-c", _preamble(log_path) + script]
        env = _shell_environment(variables)
        finished = process.run(command, cwd=self.root, timeout=state.timeout, env=env, limit=_STDOUT_LIMIT)
        errors = files.peek(log_path)[-_STDERR_LIMIT:].strip()
        with open(log_path, "ab") as log:
            log.write(finished.output)
        if finished.code is None:
            raise Undecided(f"it was stopped after {state.timeout:g} seconds")
        result = shell_result(finished.code, finished.text, errors)
        if finished.code not in (0, 1):
            raise ActionFailed(_exit_message(finished.code, errors), result.captured)
        return result

    def prompt(self, state: State, text: str, allowed_tools: list[str]) -> Result:
        from apiproof.claude import headless

        ending = headless.run(
            text,
            cwd=self.root,
            tools=state.tools,
            allowed=allowed_tools,
            schema=state.schema,
            turns=state.max_turns,
            timeout=state.timeout,
            dollars=state.max_cost,
        )
        if ending.failure:
            raise Undecided(ending.failure)
        if ending.out_of_turns:
            raise Undecided(f"Claude Code used all {state.max_turns} turns")
        return prompt_result(state, ending.text, ending.answer)

    def prepare_target(self, target: str) -> None:
        """Called before a target's records are read, so that a test can put its own in place."""

    def assume(self, target: str, claims: list[str]) -> None:
        libraries.load()
        from apiproof.proofs import recording

        checked_claims = [
            recording.checked_line(claim, "an assumption", recording.ASSUMPTION_LIMIT) for claim in claims
        ]
        checked_target = recording.checked_line(target, "a target", recording.TARGET_LIMIT)
        recording.assume(checked_target, checked_claims, Project(self.root))

    def prove(self, target: str, claims: list[str]) -> bool:
        """Returns whether the record can be trusted: not if it was written by hand, or its proof would not run."""
        libraries.load()
        from apiproof.proofs import proving, recording

        checked_target = recording.checked_line(target, "a target", recording.TARGET_LIMIT)
        return proving.prove(checked_target, Project(self.root), claims=claims).state.name != STALE

    def lock_for(self, target: str) -> files.Lock:
        """Two runs that need the same target take turns, and the second finds it proven."""
        folder = home.spare() if sandbox.home_is_read_only() else home.path()
        return files.Lock(os.path.join(folder, "locks", digest(f"{self.root}\0{target.casefold()}")))


def _preamble(log_path: str) -> str:
    """Sends stderr to the log, and makes `apiproof` mean the installation that is running the loop."""
    import shlex

    apiproof = [sys.executable, "-I"]
    if libraries.are_private():
        apiproof.append("-S")
    apiproof.append(f"{home.PACKAGE}/__main__.py")
    return f'exec 2>{shlex.quote(log_path)}; apiproof() {{ {shlex.join(apiproof)} "$@"; }}; '


def _shell_environment(variables: dict[str, str]) -> dict[str, str]:
    env = dict(os.environ)
    for name, value in variables.items():
        env[name] = truncate(value)
    env["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), f"{home.plugin_dir()}/bin"])
    return env


def _exit_message(exit_code: int, errors: str) -> str:
    last_line = errors.rpartition("\n")[2].removeprefix("Error: ")
    if last_line:
        return f"it exited with {exit_code}: {one_line(last_line, 600)}"
    return f"it exited with {exit_code}"
