"""Tells a test that found its claim false from one that merely broke."""

from __future__ import annotations

import ast
import difflib
import errno
import os
import re
import sys
import traceback
from typing import Iterator

from .source import FUNCTIONS, WITHS, header, last_name
from .watch import Watch

_NO_ROUTE = {errno.ECONNREFUSED, errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENETDOWN, errno.ETIMEDOUT}
_NO_ANSWER = re.compile(r"gaierror|SSLCertVerificationError|ProxyError|(Connect|Read)Timeout|(New|API|Endpoint)Connect")
_NO_ANSWER_TEXT = re.compile(r"Connection refused|Name or service not known|failure in name resolution|ECONNREFUSED")


def is_assertion(error: BaseException) -> bool:
    return isinstance(error, AssertionError) or type(error).__name__ == "Failed"


def line_of(error: BaseException, path: str) -> int:
    """The innermost line of the proof on the way to the error."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    return lines[-1] if lines else 0


def accident(error: BaseException, watch: Watch, has_package: bool) -> str | None:
    """`slip`, `unreachable` or `absent` if the error says nothing about the claim."""
    if is_assertion(error):
        return None
    causes = list(_causes(error))
    line = line_of(error, watch.source.path)
    if any(map(_is_unreachable, causes)) and not _expects_network_error(line, watch):
        return "unreachable"
    if any(_is_absent(cause, watch) for cause in causes):
        return "absent"
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not line:  # an unknown fixture, say, unless a decorator of the package raised
        return None if any(watch.origins.is_package(it.f_globals.get("__name__")) for it in frames) else "slip"
    if isinstance(error, NameError) and frames[-1].f_code.co_filename == watch.source.path:
        return "slip"
    if any(watch.origins.is_package(frame.f_globals.get("__name__")) for frame in frames):
        return None
    return "slip" if _is_own_mistake(error, watch, has_package) or (has_package and not watch.origin_at(line)) else None


def _is_own_mistake(error: BaseException, watch: Watch, has_package: bool) -> bool:
    """A file that is not there, a wrong call of the proof's own function, or a typo in another module's name."""
    if isinstance(error, FileNotFoundError):
        scratch = os.path.dirname(watch.source.path)
        return not str(error.filename).startswith((f"{scratch}/tmp/", f"{scratch}/t/")) and error.filename is not None
    called = (
        re.match(r"(?:\S*\.)?(\w+)\(\) (?:missing|takes|got)", str(error)) if isinstance(error, TypeError) else None
    )
    if called:
        plain = (each for each in watch.source.tree.body if isinstance(each, FUNCTIONS) and not each.decorator_list)
        return called[1] in {function.name for function in plain}
    lacks = re.match(r"module '([\w.]+)' has no attribute '(\w+)'", str(error))
    if not lacks or watch.origins.is_package(lacks[1]):
        return False
    # With no package, the module may be the very thing claimed about.
    return has_package or bool(difflib.get_close_matches(lacks[2], dir(sys.modules.get(lacks[1])), cutoff=0.85))


def _expects_network_error(line: int, watch: Watch) -> bool:
    """Then the claim is about which error that is."""
    blocks = (parent for each in watch.source.at(line) for parent, _ in watch.source.around(each))
    calls = (
        part for block in blocks if isinstance(block, WITHS) for part in header(block) if last_name(part) == "raises"
    )
    return any(re.search("Timeout|Connect|OSError|URLError", last_name(it)) for call in calls for it in ast.walk(call))


def _causes(error: BaseException) -> Iterator[BaseException]:
    found = [error]
    for each in found:
        yield each
        more = [each.__cause__, each.__context__, *getattr(each, "exceptions", ())] if len(found) < 50 else []
        found += [it for it in more if isinstance(it, BaseException) and not any(it is old for old in found)]


def _is_unreachable(error: BaseException) -> bool:
    if isinstance(error, OSError) and (error.errno in _NO_ROUTE or error.args == ("timed out",)):
        return True
    said = f"{error} {getattr(error, 'stderr', '')}"[:4000]
    is_curls = re.search(r"curl.*exit status (6|7|28)\b", said)
    return bool(_NO_ANSWER.match(type(error).__name__) or _NO_ANSWER_TEXT.search(said) or is_curls)


def _is_absent(error: BaseException, watch: Watch) -> bool:
    """Another package, a program or an environment variable that the test needs."""
    if isinstance(error, ModuleNotFoundError):
        return not watch.origins.is_package(error.name)
    if isinstance(error, ImportError):
        return bool(re.search("(?i)missing optional dependenc|pip install|is not installed", str(error)))
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    module = frames[-1].f_globals.get("__name__") if frames else None
    if isinstance(error, FileNotFoundError):
        return module == "subprocess"
    in_proof = len(frames) > 1 and frames[-2].f_code.co_filename == watch.source.path
    return isinstance(error, KeyError) and module == "os" and in_proof


def seen(error: BaseException) -> str:
    """The error in brief. pytest's `where` lines and diffs stay in the raw output."""
    lines = str(error).splitlines() or [""]
    if not isinstance(error, AssertionError):
        return f"{type(error).__name__}: {' '.join(lines[:4])}" if str(error) else type(error).__name__
    explained = next((number for number, line in enumerate(lines) if line.startswith("assert ")), None)
    if explained is None:
        return " ".join(lines[:4]) or "AssertionError"
    # `assert False` alone says nothing, and the next line says where the False came from.
    is_bare = lines[explained] in ("assert False", "assert None", "assert not True")
    return " ".join(line.strip(" +") for line in lines[: explained + 1 + is_bare])
