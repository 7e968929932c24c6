"""Builds a private folder of libraries from pinned, hashed requirements."""

from __future__ import annotations

import os
import sys
import time

from apiproof.support import files, home, libraries, process
from apiproof.support.errors import NotBuilt

_TIMEOUT = 600
_RETRY_AFTER = 600
_NOT_BUILT = "apiproof's own environment is not built"
_SIGNS_OF_NO_PIP = ("No module named pip", "ensurepip")


def is_forbidden() -> bool:
    return os.environ.get("APIPROOF_NO_INSTALL", "") not in ("", "0")


def start(bundle: str = libraries.LIBRARY) -> str:
    """Start the build in the background, if that can help, and say how things stand."""
    if is_forbidden():
        return f"{_NOT_BUILT}, and APIPROOF_NO_INSTALL forbids building it"
    target = libraries.folder(bundle)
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


def build(bundle: str = libraries.LIBRARY) -> str:
    """The bundle's folder, built first if need be."""
    target = libraries.folder(bundle)
    if os.path.isdir(target):
        return target
    if is_forbidden():
        raise NotBuilt(f"{_NOT_BUILT}, and APIPROOF_NO_INSTALL forbids building it")
    try:
        with files.Lock(_workshop(target)) as lock:
            if not os.path.isdir(target):
                if sys.stderr.isatty():
                    print(f"Installing apiproof's own {bundle}, once…", file=sys.stderr)
                _build(bundle, target, lock)
    except OSError as error:
        raise NotBuilt(
            f"{_NOT_BUILT}: {error.strerror} in {home.path()}. Set APIPROOF_HOME to a folder that can be written"
        ) from None
    return target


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


def _build(bundle: str, target: str, lock: int) -> None:
    workshop = _workshop(target)
    _empty(workshop)
    staged = os.path.join(workshop, "staged")
    log, cause = "", f"{sys.executable} has neither pip nor ensurepip. Install uv, or your system's python3-venv"
    for steps in (_with_npm if bundle == libraries.TYPESCRIPT else _with_pip)(libraries.requirements(bundle), staged):
        files.remove(staged)
        # The installer inherits the lock, so that no later build starts beside one that is still dying.
        runs = (process.run(step, cwd=workshop, timeout=_TIMEOUT, holding=[lock]) for step in steps)
        failed = next((done for done in runs if done.code != 0), None)
        if failed is None:
            if bundle == libraries.TYPESCRIPT:
                _unpack(libraries.requirements(bundle), staged)
            os.rename(staged, target)
            _empty(workshop)
            return
        log += f"$ {' '.join(steps[-1])}\n{failed.text}\n"
        if not any(sign in failed.text for sign in _SIGNS_OF_NO_PIP):
            cause = failed.cause()
    files.write(_log(target), log.encode(), durable=False)
    raise NotBuilt(f"{_NOT_BUILT}: {cause} (all output: {_log(target)})")


def _with_pip(requirements: str, staged: str) -> list[list[list[str]]]:
    """Ways to install, each a list of commands. uv is fastest, but does not read pip's settings."""
    options = ["--require-hashes", "--no-deps", "--only-binary", ":all:", "--target", staged, "-r", requirements]
    venv = os.path.join(os.path.dirname(staged), "venv")
    pip = ["-I", "-m", "pip", "install", "--no-user", "--no-input", "--disable-pip-version-check", *options]
    ways = [[[sys.executable, "-I", "-m", "venv", venv], [f"{venv}/bin/python", *pip]], [[sys.executable, *pip]]]
    if uv := process.find("uv"):
        ways.insert(0, [[uv, "pip", "install", "--python", sys.executable, "--compile-bytecode", *options]])
    return ways


def _with_npm(requirements: str, _staged: str) -> list[list[list[str]]]:
    npm = process.find("npm")
    if npm is None:
        raise NotBuilt(f"{_NOT_BUILT}: reading a JavaScript proof needs a parser, and fetching that needs npm")
    return [[[npm, "pack", "--ignore-scripts", "--prefer-offline", files.peek(requirements).split()[0]]]]


def _unpack(requirements: str, staged: str) -> None:
    """Take the compiler, which is one file, out of the archive that npm fetched."""
    import base64
    import hashlib
    import tarfile

    spec, integrity = files.peek(requirements).split()
    archive = os.path.join(os.path.dirname(staged), f"{spec.replace('@', '-')}.tgz")
    found = base64.b64encode(hashlib.sha512(files.read_bytes(archive, 64 * files.MB) or b"").digest()).decode()
    if f"sha512-{found}" != integrity:
        raise NotBuilt(f"{_NOT_BUILT}: the download of {spec} does not have the pinned hash")
    with tarfile.open(archive) as members:
        compiler = members.extractfile("package/lib/typescript.js")
        files.write(f"{staged}/typescript.cjs", compiler.read() if compiler else b"")


def _empty(folder: str) -> None:
    for name in files.names_in(folder):
        files.remove(os.path.join(folder, name))


def _failed_lately(target: str) -> bool:
    return os.path.exists(_log(target)) and time.time() - os.path.getmtime(_log(target)) < _RETRY_AFTER


def _workshop(target: str) -> str:
    return f"{target}.build"


def _log(target: str) -> str:
    return os.path.join(_workshop(target), "failed.log")
