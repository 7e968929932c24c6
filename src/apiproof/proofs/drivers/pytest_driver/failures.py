"""Tells a test that found its claim false from one that merely broke."""

from __future__ import annotations

import ast
import difflib
import errno
import os
import re
import sys
import traceback
from collections import deque
from types import FrameType

from .catching import always_fails, is_failed_assertion
from .origins import Origin
from .refusals import is_refusal
from .report import Outcome
from .source import FUNCTIONS, WITHS, Source, header, last_name, last_names_in
from .watch import Watch

_NETWORK_ERRNOS = {errno.ECONNREFUSED, errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENETDOWN, errno.ETIMEDOUT}
_NETWORK_ERROR_CLASS = re.compile(
    r"gaierror|SSLCertVerificationError|ProxyError|(Connect|Read)Timeout|(New|API|Endpoint)Connect"
)
_NETWORK_ERROR_TEXT = re.compile(
    r"Connection refused|Name or service not known|failure in name resolution|ECONNREFUSED"
    r"|curl.*exit status (6|7|28)\b"  # it could not resolve the host, could not connect, or timed out
)
_EXPECTED_NETWORK_ERROR = re.compile(r"Timeout|Connect|OSError|URLError")
_OPTIONAL_DEPENDENCY = re.compile(r"(?i)missing optional dependenc|pip install|is not installed")
_WRONG_ARGUMENTS = re.compile(r"(?:\S*\.)?(?P<function>\w+)\(\) (?:missing|takes|got)")
_NO_SUCH_ATTRIBUTE = re.compile(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'")
_BARE_ASSERTIONS = ("assert False", "assert None", "assert not True")
_TYPO_SIMILARITY = 0.85
_MOST_CAUSES = 50
_MOST_LINES = 4
MESSAGE_LIMIT = 4000


def line_of(error: BaseException, path: str) -> int:
    """The innermost line of the proof on the way to the error, or 0 if there is none."""
    innermost = 0
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == path:
            innermost = line
    return innermost


def outcome_of(error: BaseException, watch: Watch, has_package: bool) -> Outcome:
    """FAILED if the error says something about the claim."""
    causes = _with_causes(error)
    line = line_of(error, watch.source.path)
    if is_failed_assertion(error):
        only_passes_it_on = any(always_fails(statement) for statement in watch.source.at(line))
        if only_passes_it_on and error.__context__:  # `except Exception: pytest.fail()`
            return outcome_of(error.__context__, watch, has_package)
        return Outcome.FAILED
    if any(_is_network_error(cause) for cause in causes) and not _expects_network_error(line, watch.source):
        return Outcome.UNREACHABLE
    if any(_is_missing_requirement(cause, watch) for cause in causes):
        return Outcome.ABSENT
    if _is_slip(error, line, watch, has_package):
        return Outcome.SLIP
    return Outcome.FAILED


def refusal_behind(error: BaseException) -> str | None:
    for cause in _with_causes(error):
        if is_refusal(cause):
            return summary(cause)
    return None


def _frames(error: BaseException) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]


def _with_causes(error: BaseException) -> list[BaseException]:
    """The error, what led to it, and the members of exception groups."""
    errors = [error]
    unexplored = deque(errors)
    while unexplored and len(errors) < _MOST_CAUSES:
        current = unexplored.popleft()
        known = {id(listed) for listed in errors}
        for cause in [current.__cause__, current.__context__, *getattr(current, "exceptions", ())]:
            if isinstance(cause, BaseException) and id(cause) not in known:
                errors.append(cause)
                unexplored.append(cause)
    return errors


def _is_network_error(error: BaseException) -> bool:
    if isinstance(error, OSError) and (error.errno in _NETWORK_ERRNOS or error.args == ("timed out",)):
        return True
    message = f"{error} {getattr(error, 'stderr', '')}"[:MESSAGE_LIMIT]
    return bool(_NETWORK_ERROR_CLASS.match(type(error).__name__) or _NETWORK_ERROR_TEXT.search(message))


def _expects_network_error(line: int, source: Source) -> bool:
    """If the line is in a block that expects one, the claim is about which error that is."""
    for statement in source.at(line):
        for block in source.ancestors(statement):
            if isinstance(block, WITHS) and any(_raises_network_error(manager) for manager in header(block)):
                return True
    return False


def _raises_network_error(manager: ast.expr) -> bool:
    if last_name(manager) != "raises":
        return False
    return any(_EXPECTED_NETWORK_ERROR.search(name) for name in last_names_in(manager))


def _is_missing_requirement(error: BaseException, watch: Watch) -> bool:
    """Another package, a program or an environment variable that the test needs."""
    if isinstance(error, ModuleNotFoundError):
        return not watch.origins.is_package(error.name)
    if isinstance(error, ImportError):
        return _OPTIONAL_DEPENDENCY.search(str(error)) is not None
    frames = _frames(error)
    if not frames:
        return False
    raising_module = frames[-1].f_globals.get("__name__")
    if isinstance(error, FileNotFoundError):
        return raising_module == "subprocess"
    was_called_by_proof = len(frames) > 1 and frames[-2].f_code.co_filename == watch.source.path
    return isinstance(error, KeyError) and raising_module == "os" and was_called_by_proof


def _is_slip(error: BaseException, line: int, watch: Watch, has_package: bool) -> bool:
    """Whether the test broke by itself."""
    frames = _frames(error)
    went_through_package = any(watch.origins.is_package(frame.f_globals.get("__name__")) for frame in frames)
    if not line:  # an unknown fixture, say, unless a decorator of the package raised
        return not went_through_package
    if isinstance(error, NameError) and frames[-1].f_code.co_filename == watch.source.path:
        return True
    if went_through_package:
        return False
    if _is_mistake_of_the_proof(error, watch, has_package):
        return True
    return has_package and watch.origin_at(line) is Origin.NEITHER


def _is_mistake_of_the_proof(error: BaseException, watch: Watch, has_package: bool) -> bool:
    """A file that is not there, a wrong call of the proof's own function, or a typo in another module's name."""
    if isinstance(error, FileNotFoundError):
        return error.filename is not None and not _is_temporary(str(error.filename), watch.source)
    if isinstance(error, TypeError) and (call := _WRONG_ARGUMENTS.match(str(error))):
        return _is_undecorated_function(call["function"], watch.source)
    lookup = _NO_SUCH_ATTRIBUTE.match(str(error))
    if not lookup or watch.origins.is_package(lookup["module"]):
        return False
    # With no package, the module may be the very thing that the claim is about.
    return has_package or _looks_like_a_typo(lookup["name"], lookup["module"])


def _is_temporary(path: str, source: Source) -> bool:
    """Under pytest's `tmp_path` or under TMPDIR, where the package may have been meant to write it."""
    scratch = os.path.dirname(source.path)
    return path.startswith((f"{scratch}/tmp/", f"{scratch}/t/"))


def _is_undecorated_function(name: str, source: Source) -> bool:
    for statement in source.tree.body:
        if isinstance(statement, FUNCTIONS) and statement.name == name and not statement.decorator_list:
            return True
    return False


def _looks_like_a_typo(name: str, module: str) -> bool:
    return bool(difflib.get_close_matches(name, dir(sys.modules.get(module)), cutoff=_TYPO_SIMILARITY))


def summary(error: BaseException) -> str:
    """The error in brief. pytest's `where` lines and diffs stay in the raw output."""
    message = str(error)
    if isinstance(error, AssertionError):
        return _assertion_summary(message.splitlines())
    if not message:
        return type(error).__name__
    return f"{type(error).__name__}: {' '.join(message.splitlines()[:_MOST_LINES])}"


def _assertion_summary(lines: list[str]) -> str:
    """The lines up to pytest's `assert …`, if there is one."""
    for number, line in enumerate(lines, start=1):
        if line.startswith("assert "):
            end = number
            if line in _BARE_ASSERTIONS:  # that alone says nothing, and the next line says where the value came from
                end += 1
            return " ".join(kept.strip(" +") for kept in lines[:end])
    return " ".join(lines[:_MOST_LINES]) or "AssertionError"
