"""The file names that give a Python project its shape."""

from __future__ import annotations

BUILD_FILES = {"pyproject.toml", "setup.py", "setup.cfg"}
_SUFFIXES = (".py", ".pyi", ".pyx", ".pyw", ".so", ".pyd")


def modules_among(names: list[str]) -> set[str]:
    return {name.partition(".")[0] for name in names if name.endswith(_SUFFIXES)}
