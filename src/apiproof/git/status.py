"""`git status`, narrowed to the files that the gate watches: code, configs and records."""

from __future__ import annotations

import os

from apiproof.git.command import Repository
from apiproof.project.root import CONFIG, HOME, RECORDS
from apiproof.source.code import may_be_code
from apiproof.support import files, folders
from apiproof.support.struct import Struct

_FORMAT = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
_COVERAGE = ("--ignore-submodules=all", "--untracked-files=all", "--ignored=matching")
_CHANGED, _UNMERGED, _UNTRACKED, _IGNORED = "1", "u", "?", "!"  # an entry's first character
_FIELDS_BEFORE_PATH = {_CHANGED: 8, _UNMERGED: 10, _UNTRACKED: 1, _IGNORED: 1}


class Status(Struct):
    head: str | None  # None before the first commit
    dirty: list[str]  # the watched files that differ from it


def read_status(repository: Repository) -> Status | None:
    """None if git gives no answer. The config and records count even if git ignores them."""
    output = repository.git(*repository.options_without_filters(), "status", *_FORMAT, *_COVERAGE)
    if output is None:
        return None
    head = None
    paths = []
    for entry in output.split("\0"):
        kind = entry[:1]
        if entry.startswith("# branch.oid ") and not entry.endswith("(initial)"):
            head = entry.split()[-1]
        elif kind in _FIELDS_BEFORE_PATH:
            path = entry.split(" ", _FIELDS_BEFORE_PATH[kind])[-1]
            if kind == _IGNORED:
                paths += _config_and_records_in(repository.top, path)
            else:
                paths.append(path)
    return Status(head, [path for path in paths if is_watched(path)])


def is_watched(path: str) -> bool:
    if is_config(path) or f"/{os.path.dirname(path)}".endswith(f"/{RECORDS}"):
        return True
    return may_be_code(path) and not path.endswith("/") and not folders.is_installed(path)


def is_config(path: str) -> bool:
    return f"/{path}".endswith(f"/{CONFIG}")


def _config_and_records_in(top: str, ignored: str) -> list[str]:
    """git names an ignored folder, such as `.ll/`, without the files in it."""
    root, separator, _ = f"/{ignored}".rpartition(f"/{HOME}/")
    if not separator:
        return []
    paths = [f"{root}/{CONFIG}"]
    for name in files.names_in(f"{top}{root}/{RECORDS}"):
        paths.append(f"{root}/{RECORDS}/{name}")
    return [path.removeprefix("/") for path in paths if path.startswith(f"/{ignored}")]
