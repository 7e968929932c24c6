"""Which installer a lock file belongs to."""

from __future__ import annotations

import os

_INSTALLER_BY_LOCK = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "deno.lock": "deno",
    "npm-shrinkwrap.json": "npm",
    "package-lock.json": "npm",
}
LOCK_FILES = tuple(_INSTALLER_BY_LOCK)


def installer_in(folder: str) -> str | None:
    return _INSTALLER_BY_LOCK.get(lock_in(folder) or "")


def lock_in(folder: str) -> str | None:
    """The name of its lock file."""
    for lock in LOCK_FILES:
        if os.path.isfile(f"{folder}/{lock}"):
            return lock
    return None
