"""Where apiproof's own files are: the plugin, and the folder for what it builds and remembers."""

from __future__ import annotations

import os

from apiproof.support import files

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
UNATTENDED = "APIPROOF_UNATTENDED"  # tells the hooks of a headless client that the prompt is ours, not the user's
_DAY = 86400


def plugin_dir() -> str:
    """A wheel carries the plugin inside the package; a checkout has it two folders up."""
    packed = os.path.join(PACKAGE, "plugin")
    return packed if os.path.isdir(packed) else os.path.dirname(os.path.dirname(PACKAGE))


def path(*parts: str) -> str:
    """A place under $APIPROOF_HOME. bin/apiproof finds the same default before there is a Python to ask."""
    home = os.environ.get("APIPROOF_HOME")
    if not home:
        caches = os.path.expanduser("~/Library/Caches")
        home = os.path.join(
            os.environ.get("XDG_CACHE_HOME") or (caches if os.path.isdir(caches) else os.path.expanduser("~/.cache")),
            "apiproof",
        )
    return os.path.join(os.path.abspath(home), *parts)


def sweep(folder: str, days: int) -> None:
    """Remove what has not been written in the folder for that long."""
    import time

    oldest = time.time() - days * _DAY
    for name in files.names_in(folder):
        entry = os.path.join(folder, name)
        try:
            if os.lstat(entry).st_mtime < oldest:
                files.remove(entry)
        except OSError:
            continue


def log_bug() -> str:
    """Keep the traceback of the exception being handled, and say in one line where it is."""
    import sys
    import traceback

    trace = traceback.format_exc()
    error = sys.exc_info()[1]
    if isinstance(error, ImportError):
        what = f"a damaged installation ({error.name} cannot be imported). Run: apiproof doctor"
    else:
        what = f"a bug in apiproof ({type(error).__name__})"
    if not files.try_to_write(path("last-error.log"), trace.encode("utf-8", "replace")):
        return what
    return f"{what}; details are in {path('last-error.log')}"
