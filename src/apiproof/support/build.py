"""Builds a bundle once, however many processes ask for it, and never leaves one half made."""

from __future__ import annotations

import os
import sys
import time

from apiproof.support import files, home, process, sandbox
from apiproof.support.bundles import BUNDLES, LIBRARY, NOT_BUILT, Attempt, Bundle
from apiproof.support.errors import NotBuilt

_TIMEOUT = 600  # seconds for one command
_RETRY_AFTER = 600  # seconds for which hooks leave a failed build alone
_START_TIMEOUT = 20  # seconds that a background build may take to get its lock
_FORBIDDEN = f"{NOT_BUILT}, and APIPROOF_NO_INSTALL forbids building it"
_SIGNS_OF_NO_PIP = ("No module named pip", "ensurepip")


def is_forbidden() -> bool:
    return os.environ.get("APIPROOF_NO_INSTALL", "") not in ("", "0")


def start(bundle: str = LIBRARY.name) -> str:
    """Start the build in the background, if that can help, and say how things stand."""
    if is_forbidden():
        return _FORBIDDEN
    target = BUNDLES[bundle].folder()
    unwritable = f"{NOT_BUILT}: {home.path()} cannot be written. Set APIPROOF_HOME to a folder that can"
    try:
        with files.Lock(_workshop(target), wait=False):
            if _has_failed_lately(target):
                return f"{NOT_BUILT}: the last try failed. Run: apiproof doctor"
            files.try_to_write(_start_mark(target), b"")
        if not os.access(_workshop(target), os.W_OK):
            return unwritable
        command = [sys.executable, "-I", "-S", os.path.join(home.PACKAGE, "__main__.py"), "doctor", "--build"]
        process.detach([*command, bundle], cwd=home.path())
    except BlockingIOError:
        pass  # another process is building it
    except OSError:
        return unwritable
    return f"{NOT_BUILT} yet; that is under way in the background"


def build(bundle: str = LIBRARY.name) -> str:
    """The bundle's folder, built first if need be."""
    target = BUNDLES[bundle].folder()
    if os.path.isdir(target):
        return target
    if is_forbidden():
        raise NotBuilt(_FORBIDDEN)
    try:
        if sandbox.home_is_read_only():
            _wait_for_hook(target)
        with files.Lock(_workshop(target)) as lock:
            if not os.path.isdir(target):  # whoever held the lock before may have built it
                if sys.stderr.isatty():
                    print(f"Installing apiproof's own {bundle}, once…", file=sys.stderr)
                _install(BUNDLES[bundle], target, lock)
    except OSError as error:
        raise NotBuilt(f"{NOT_BUILT}: {error.strerror} in {home.path()}. {sandbox.home_advice()}") from None
    return target


def _wait_for_hook(target: str) -> None:
    """Only a hook can build it, and one has usually just begun to."""
    while _is_younger(_start_mark(target), _START_TIMEOUT) and not os.path.isdir(target):
        time.sleep(0.1)
    if os.path.isdir(_workshop(target)):
        with files.Lock(_workshop(target)):
            if _has_failed_lately(target) and not os.path.isdir(target):
                raise NotBuilt(f"{NOT_BUILT}: see {_failure_log(target)}. In a terminal, run: apiproof doctor")


def discard_if_damaged() -> None:
    """Remove apiproof's libraries if something has taken files out of them, so that they are built again."""
    target = LIBRARY.folder()
    if not os.path.isdir(target) or _is_whole(target):
        return
    if is_forbidden():
        raise NotBuilt(f"{target} is damaged, and APIPROOF_NO_INSTALL forbids building it again")
    os.rename(target, f"{target}.damaged")
    files.remove(f"{target}.damaged")


def _is_whole(target: str) -> bool:
    distributions = [name for name in files.names_in(target) if name.endswith(".dist-info")]
    return bool(distributions) and all(_has_its_modules(target, name) for name in distributions)


def _has_its_modules(target: str, dist_info: str) -> bool:
    listing = files.peek(f"{target}/{dist_info}/RECORD")
    for line in listing.splitlines():
        path = line.partition(",")[0]
        is_module = path.endswith((".py", ".so")) and not path.startswith("..")
        if is_module and not os.path.exists(f"{target}/{path}"):
            return False
    return bool(listing)


def _install(bundle: Bundle, target: str, lock: int) -> None:
    workshop = _workshop(target)
    _empty(workshop)
    staged = os.path.join(workshop, "staged")
    log = ""
    cause = f"{sys.executable} has neither pip nor ensurepip. Install uv, or your system's python3-venv"
    for attempt in bundle.attempts(workshop, staged):
        files.remove(staged)
        failure = _run_until_failure(attempt, workshop, lock)
        if failure is None:
            bundle.finish(workshop, staged)
            os.rename(staged, target)
            _empty(workshop)
            return
        log += f"$ {' '.join(attempt[-1])}\n{failure.text}\n"
        if not any(sign in failure.text for sign in _SIGNS_OF_NO_PIP):
            cause = failure.cause()
    files.write(_failure_log(target), log.encode(), durable=False)
    raise NotBuilt(f"{NOT_BUILT}: {cause} (all output: {_failure_log(target)})")


def _run_until_failure(attempt: Attempt, workshop: str, lock: int) -> process.Finished | None:
    for command in attempt:
        # The installer inherits the lock, so that no later build starts beside one that is still dying.
        finished = process.run(command, cwd=workshop, timeout=_TIMEOUT, holding=[lock])
        if finished.code != 0:
            return finished
    return None


def _empty(folder: str) -> None:
    for name in files.names_in(folder):
        files.remove(os.path.join(folder, name))


def _has_failed_lately(target: str) -> bool:
    return _is_younger(_failure_log(target), _RETRY_AFTER)


def _is_younger(path: str, seconds: float) -> bool:
    try:
        return time.time() - os.path.getmtime(path) < seconds
    except OSError:
        return False


def _start_mark(target: str) -> str:
    """It is there from the start of a background build until that has the lock, and empties the workshop."""
    return os.path.join(_workshop(target), "started")


def _workshop(target: str) -> str:
    """The folder in which `target` is prepared. Whoever builds holds a lock on it."""
    return f"{target}.build"


def _failure_log(target: str) -> str:
    return os.path.join(_workshop(target), "failed.log")
