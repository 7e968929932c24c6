"""The one way to ask git something. Only commands do; hooks read what they need from disk."""

from __future__ import annotations

import os

from apiproof.support import files, process

_TIMEOUT = 120
# These name programs, and a repository's own config can set them.
_HARMLESS = ("-c", "core.fsmonitor=", "-c", "log.showSignature=false", "--no-pager", "--literal-pathspecs")


def git(folder: str, *arguments: str) -> str | None:
    """Its output, or None if git is missing or fails."""
    program = process.find("git")
    if program is None:
        return None
    done = process.run(
        [program, *_HARMLESS, *arguments], cwd=folder, timeout=_TIMEOUT, errors=False, limit=1024 * files.MB
    )
    return os.fsdecode(done.output) if done.code == 0 else None
