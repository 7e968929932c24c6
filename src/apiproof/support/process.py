"""The one way to run another program: no shell, no terminal, a time limit, and nothing left running."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence

from apiproof.support.errors import Undecided
from apiproof.support.files import MB
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

INSTALL_TIMEOUT = 900  # seconds
_CHUNK_SIZE = 65536
_CUT_MARK = b"\n[output cut]\n"
_COLOUR = ("NO_COLOR", "FORCE_", "PY_COLORS", "CLICOLOR")
_INTERFERING = ("PYTEST_", "PYTHONOPTIMIZE", "PYTHONSAFEPATH", "PYTHONWARNINGS", "PYTHONINSPECT", "NODE_TEST", *_COLOUR)
_STEADY = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONUNBUFFERED": "1",
}


class Finished(Struct):
    code: int | None  # None if the time ran out
    output: bytes

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")

    def cause(self) -> str:
        """The line of an installer's output that best says why it failed."""
        if self.code is None:
            return "it took too long"
        lines = [line.strip() for line in self.text.splitlines() if line.strip()]
        errors = [line for line in lines if _states_an_error(line)]
        npm_errors = [line for line in errors if line.startswith("npm")]
        if len(npm_errors) > 1:
            return one_line(npm_errors[1])  # npm's first gives only a code
        if errors:
            return one_line(errors[-1])
        if lines:
            return one_line(lines[-1])
        return f"exit status {self.code}"


def _states_an_error(line: str) -> bool:
    """A line that only points to a log file does not."""
    return line.lower().startswith(("error", "npm error")) and "log" not in line


def run(
    command: Sequence[str],
    *,
    cwd: str,
    timeout: float,
    env: Mapping[str, str] | None = None,
    errors: bool = True,
    limit: int = 64 * MB,
    holding: Sequence[int] = (),
    stdin: bytes = b"",
    scratch: str | None = None,
) -> Finished:
    """Run to the end. The output is stdout, with stderr if `errors`; past `limit` bytes, its start and its end.

    With `scratch`, which is the run's folder, even a descendant that starts a session of its own is ended.
    """
    if scratch:
        from apiproof.support import strays

        env = {**(os.environ if env is None else env), strays.VARIABLE: scratch}
    try:
        child = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if errors else subprocess.DEVNULL,
            pass_fds=holding,
            start_new_session=True,
        )
    except OSError as error:
        raise Undecided(f"cannot run {command[0]}: {error.strerror}") from None
    if scratch:
        strays.mark(child.pid, scratch)
    return _supervise(child, stdin, timeout, limit, scratch)


def _supervise(
    child: subprocess.Popen[bytes], stdin: bytes, timeout: float, limit: int, scratch: str | None
) -> Finished:
    """Feed the child and collect its output. Once it ends or the time is up, end its whole process group."""
    guard = _start_guard(child.pid)
    output = bytearray()
    reader = threading.Thread(target=_drain, args=(child.stdout, output, limit), daemon=True)
    # Popen.wait(timeout) polls, and would add up to 50 ms to every run.
    waiter = threading.Thread(target=child.wait, daemon=True)
    try:
        if child.stdin:
            threading.Thread(target=_feed, args=(child.stdin, stdin), daemon=True).start()
        reader.start()
        waiter.start()
        waiter.join(timeout)
        code = child.returncode
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        guard.communicate(b"\n")
    if scratch:  # before the reader is waited for, since they may hold its pipe
        from apiproof.support import strays

        strays.end_all(scratch)
    waiter.join()
    reader.join(timeout=1)  # a daemon that left the group may hold the pipe for ever
    return Finished(code, bytes(output))


def _start_guard(group: int) -> subprocess.Popen[bytes]:
    """A shell that ends the group if its input closes with no line: that is, if we die, even by `kill -9`."""
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read _ || kill -9 -{group}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with contextlib.suppress(OSError), pipe:
        pipe.write(data)


def _drain(pipe: IO[bytes], output: bytearray, limit: int) -> None:
    half = limit // 2
    with pipe:
        while chunk := os.read(pipe.fileno(), _CHUNK_SIZE):
            output += chunk
            if len(output) > limit + len(_CUT_MARK):
                output[half:-half] = _CUT_MARK


def detach(command: Sequence[str], *, cwd: str) -> None:
    """Start a program that outlives this one."""
    null = subprocess.DEVNULL
    subprocess.Popen(command, cwd=cwd, stdin=null, stdout=null, stderr=null, start_new_session=True)


def find(program: str, env: Mapping[str, str] | None = None) -> str | None:
    """The program on PATH, leaving out relative entries, which would point into the project."""
    for folder in os.get_exec_path(env):
        path = os.path.join(folder, program)
        if os.path.isabs(folder) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None


def steady(env: Mapping[str, str]) -> dict[str, str]:
    """The variables for a Python or Node whose output must not depend on the user's terminal or habits."""
    kept = {name: value for name, value in env.items() if not name.startswith(_INTERFERING)}
    return {**kept, **_STEADY}
