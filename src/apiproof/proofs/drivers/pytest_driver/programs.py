"""Notices a subprocess that failed only because its program is not there, or because the machine refused."""

from __future__ import annotations

import importlib.util
import re
import sys
from typing import Any

from .refusals import refusal_in

_SHELL_FOUND_NO_COMMAND = 127
_PYTHON_FAILED = 1
_STDERR_LIMIT = 4000
_NOT_FOUND = re.compile(r"No module named|not found|No such file")
_RUNS_A_MODULE = re.compile(r"\S*python[\d.]* (?:-[A-Za-z] )*?-m (\w+)")


def refusal(arguments: dict[str, Any]) -> str | None:
    """`arguments` are those of a CompletedProcess or a CalledProcessError, here and below."""
    if not arguments.get("returncode"):
        return None
    return refusal_in(repr([arguments.get(stream) for stream in ("stderr", "stdout", "output")]))


def missing_program(arguments: dict[str, Any]) -> str | None:
    stderr = arguments.get("stderr")
    if isinstance(stderr, (str, bytes)) and not _NOT_FOUND.search(repr(stderr[:_STDERR_LIMIT])):
        return None
    command = arguments.get("args") or arguments.get("cmd")
    status = arguments.get("returncode")
    if status == _SHELL_FOUND_NO_COMMAND and isinstance(command, str):
        return f"a program in `{command}`"
    if status == _PYTHON_FAILED:
        module = _module_run_by(command)
        if module and module not in sys.modules and not importlib.util.find_spec(module):
            return f"the module {module}"
    return None


def _module_run_by(command: object) -> str | None:
    """The `name` of `python -m name`."""
    if isinstance(command, str):
        command = command.split()
    if not isinstance(command, (list, tuple)):
        return None
    without_folders = " ".join(str(word).rpartition("/")[2] for word in command)
    if match := _RUNS_A_MODULE.match(without_folders):
        return match[1]
    return None
