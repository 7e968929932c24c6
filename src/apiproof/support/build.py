"""Builds a private folder of libraries from pinned, hashed requirements."""

from __future__ import annotations

import os
import sys
import time

from apiproof.support import files, home, libraries, process
from apiproof.support.errors import NotBuilt, Undecided
from apiproof.support.text import one_line

_TIMEOUT = 600
_RETRY_AFTER = 600
_NOT_BUILT = "apiproof's own environment is not built"


def is_forbidden() -> bool:
    return os.environ.get("APIPROOF_NO_INSTALL", "") not in ("", "0")


def start() -> str:
    """Start the build in the background, if that can help, and say how things stand."""
    if is_forbidden():
        return f"{_NOT_BUILT}, and APIPROOF_NO_INSTALL forbids building it"
    target = libraries.folder()
    try:
        with files.Lock(_workshop(target), wait=False):
            if _failed_lately(target):
                return f"{_NOT_BUILT}: the last try failed. Run: apiproof doctor"
        if not os.access(_workshop(target), os.W_OK):
            raise PermissionError
        launch = [sys.executable, "-I", "-S", os.path.join(home.PACKAGE, "__main__.py"), "doctor", "--build"]
        process.detach(launch, cwd=home.path())
    except BlockingIOError:
        pass
    except OSError:
        return f"{_NOT_BUILT}: {home.path()} cannot be written. Set APIPROOF_HOME to a folder that can"
    return f"{_NOT_BUILT} yet; that is under way in the background"


def build(bundle: str = "library") -> None:
    target = libraries.folder(bundle)
    if is_forbidden():
        raise NotBuilt(f"{_NOT_BUILT}, and APIPROOF_NO_INSTALL forbids building it")
    try:
        with files.Lock(_workshop(target)) as lock:
            if not os.path.isdir(target):
                if sys.stderr.isatty():
                    print("Installing apiproof's own libraries, once…", file=sys.stderr)
                _build(target, libraries.requirements(bundle), lock)
    except OSError as error:
        raise NotBuilt(
            f"{_NOT_BUILT}: {error.strerror} in {home.path()}. Set APIPROOF_HOME to a folder that can be written"
        ) from None


def repair() -> None:
    """Build the libraries if they are missing, and again if something has taken files out of them."""
    target = libraries.folder()
    if os.path.isdir(target) and not _is_whole(target):
        if is_forbidden():
            raise NotBuilt(f"{target} is damaged, and APIPROOF_NO_INSTALL forbids building it again")
        os.rename(target, f"{target}.damaged")
        files.remove(f"{target}.damaged")
    libraries.load()


def _is_whole(target: str) -> bool:
    records = [files.peek(f"{target}/{name}/RECORD") for name in files.names_in(target) if name.endswith(".dist-info")]
    paths = (line.partition(",")[0] for record in records for line in record.splitlines())
    modules = [path for path in paths if path.endswith((".py", ".so")) and not path.startswith("..")]
    return bool(records) and all(records) and all(os.path.exists(f"{target}/{path}") for path in modules)


def _build(target: str, requirements: str, lock: int) -> None:
    workshop = _workshop(target)
    for leftover in files.names_in(workshop):
        files.remove(os.path.join(workshop, leftover))
    staged = os.path.join(workshop, "staged")
    log = ""
    for steps in _ways(
        workshop, ["--require-hashes", "--only-binary", ":all:", "--target", staged, "-r", requirements]
    ):
        files.remove(staged)
        failure = next(filter(None, (_failure(step, workshop, lock) for step in steps)), None)
        if failure is None:
            os.rename(staged, target)
            files.remove(os.path.join(workshop, "venv"))
            return
        log += failure
    files.write(_log(target), log.encode(), durable=False)
    errors = [line for line in log.splitlines() if line.lower().startswith("error")] or log.strip().splitlines()
    raise NotBuilt(f"{_NOT_BUILT}: {one_line(errors[-1])} (all output: {_log(target)})")


def _ways(workshop: str, options: list[str]) -> list[list[list[str]]]:
    """uv is fastest, but does not read pip's settings; a Python without ensurepip may still have pip."""
    venv = os.path.join(workshop, "venv")
    pip = ["-I", "-m", "pip", "install", "--no-user", "--no-input", "--disable-pip-version-check", *options]
    ways = [[[sys.executable, "-I", "-m", "venv", venv], [f"{venv}/bin/python", *pip]], [[sys.executable, *pip]]]
    if uv := process.find("uv"):
        ways.insert(0, [[uv, "pip", "install", "--python", sys.executable, "--compile-bytecode", *options]])
    return ways


def _failure(command: list[str], workshop: str, lock: int) -> str | None:
    # The installer inherits the lock: if this process is killed, the next build waits for the installer too.
    try:
        done = process.run(command, cwd=workshop, timeout=_TIMEOUT, holding=[lock])
    except Undecided as error:
        return f"error: {error}\n"
    if done.code == 0:
        return None
    ending = "error: it took over ten minutes\n" if done.code is None else ""
    return f"$ {' '.join(command)}\n{done.output.decode(errors='replace')}\n{ending}"


def _failed_lately(target: str) -> bool:
    return os.path.exists(_log(target)) and time.time() - os.path.getmtime(_log(target)) < _RETRY_AFTER


def _workshop(target: str) -> str:
    return f"{target}.build"


def _log(target: str) -> str:
    return os.path.join(_workshop(target), "failed.log")
