"""Which installer a lock file belongs to."""

from __future__ import annotations

import os

_INSTALLER_BY_LOCK = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "deno.lock": "deno",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}


def installer_in(folder: str) -> str | None:
    for lock, installer in _INSTALLER_BY_LOCK.items():
        if os.path.isfile(f"{folder}/{lock}"):
            return installer
    return None
