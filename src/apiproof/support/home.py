"""Where apiproof's own files are: the plugin, and the folder for what it builds and remembers."""

from __future__ import annotations

import os
import sys
import time

from apiproof.support import files
from apiproof.support.text import digest

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
UNATTENDED = "APIPROOF_UNATTENDED"  # tells the hooks of a headless client that the prompt is ours, not the user's
SECONDS_A_DAY = 86400


def plugin_dir() -> str:
    """A wheel carries the plugin inside the package; a checkout has it two folders up."""
    packed = os.path.join(PACKAGE, "plugin")
    return packed if os.path.isdir(packed) else os.path.dirname(os.path.dirname(PACKAGE))


def path(*parts: str) -> str:
    """A place under $APIPROOF_HOME."""
    home = os.environ.get("APIPROOF_HOME") or os.path.join(_user_cache_folder(), "apiproof")
    return os.path.join(os.path.abspath(home), *parts)


def spare() -> str:
    """A temporary stand-in, for when the home cannot be written."""
    return os.path.join(os.environ.get("TMPDIR") or "/tmp", f"apiproof-{os.getuid()}-{digest(path())[:8]}")


def _user_cache_folder() -> str:
    """bin/apiproof has the same rule, since it needs the answer before it has found a Python."""
    if configured := os.environ.get("XDG_CACHE_HOME"):
        return configured
    on_macos = os.path.expanduser("~/Library/Caches")
    if os.path.isdir(on_macos):
        return on_macos
    return os.path.expanduser("~/.cache")


def sweep(folder: str, days: int) -> None:
    """Remove what has not been written in the folder for that long."""
    oldest = time.time() - days * SECONDS_A_DAY
    for name in files.names_in(folder):
        entry = os.path.join(folder, name)
        try:
            if os.lstat(entry).st_mtime < oldest:
                files.remove(entry)
        except OSError:
            continue


def log_bug() -> str:
    """Keep the traceback of the exception being handled, and say in one line where it is."""
    import traceback

    error = sys.exc_info()[1]
    if missing := _own_missing_file(error):
        summary = f"a damaged installation ({missing} is missing or broken). Install apiproof again"
    elif isinstance(error, ImportError):
        summary = f"a damaged installation ({error.name} cannot be imported). Run: apiproof doctor"
    else:
        summary = f"a bug in apiproof ({type(error).__name__})"
    log = path("last-error.log")
    if not files.try_to_write(log, traceback.format_exc().encode("utf-8", "replace")):
        return summary
    return f"{summary}; details are in {log}"


def _own_missing_file(error: BaseException | None) -> str | None:
    if isinstance(error, ImportError) and (error.name or "").startswith("apiproof"):
        return error.name
    if isinstance(error, (SyntaxError, FileNotFoundError)) and str(error.filename).startswith(f"{PACKAGE}/"):
        return str(error.filename)
    return None
