"""Clean replays on this machine. They renew a record here, so that teammates on other versions need not rewrite it.

They are kept in apiproof's home. A command that may not write there, as in the client's sandbox, leaves its result in
a folder of the project that git ignores. That is the newer one, until a command that may write removes it.
"""

from __future__ import annotations

import os

from apiproof.project.root import HOME
from apiproof.registry.record import Covered, Record
from apiproof.support import files, home, sandbox
from apiproof.support.text import digest

_IN_PROJECT = f"{HOME}/renewals"
_REVOKED = "revoked"


def day_of(record: Record, present: dict[Covered, list[str]], root: str) -> int | None:
    """When this very proof last gave the recorded results on these versions."""
    path = _path(record, present)
    day = files.head(f"{root}/{_name_in_project(path, root)}") or files.head(path)
    return int(day) if day.isdecimal() else None


def renew(record: Record, present: dict[Covered, list[str]], root: str, day: int) -> None:
    _keep(_path(record, present), root, str(day))


def revoke(record: Record, present: dict[Covered, list[str]], root: str) -> None:
    if day_of(record, present, root) is not None:
        _keep(_path(record, present), root, _REVOKED)


def _keep(path: str, root: str, text: str) -> None:
    name = _name_in_project(path, root)
    if sandbox.home_is_read_only():
        files.try_to_write(files.own_path(root, f"{_IN_PROJECT}/.gitignore"), b"*\n")
        files.try_to_write(files.own_path(root, name), text.encode())
    else:
        files.try_to_write(path, text.encode())
        files.remove(f"{root}/{name}")


def _path(record: Record, present: dict[Covered, list[str]]) -> str:
    receipt = record.proof.receipt if record.proof else None
    versions = list(present.values())
    return home.path("replays", digest(repr((receipt, versions))))


def _name_in_project(path: str, root: str) -> str:
    """It depends on this very folder, so that a file which came with a clone renews nothing."""
    return f"{_IN_PROJECT}/{digest(repr((path, os.stat(root).st_ino)))}"
