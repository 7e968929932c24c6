"""Parses installed code."""

from __future__ import annotations

import ast
import gc
import warnings


class Unreadable(Exception):
    """The code does something that is not followed, so the answer is unknown."""


def parse(source: bytes) -> ast.Module:
    """Also of syntax that is newer than our own Python."""
    was_collecting = gc.isenabled()
    gc.disable()  # a tree has no cycles, and looking for them as it grows takes a third of the time
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as for invalid escapes, which are the package's own business
            return _parse_any_version(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unreadable from error
    finally:
        if was_collecting:
            gc.enable()


def _parse_any_version(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        from apiproof.source.python.newer_syntax import as_older_syntax

        return ast.parse(as_older_syntax(source.decode("utf-8-sig").replace("\r\n", "\n")))
