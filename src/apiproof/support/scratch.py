"""A folder for one run. What a killed run has left behind is removed by the next."""

from __future__ import annotations

import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from apiproof.support import files, strays

# Short, since the path of a socket has little room. Release 0.1.0 did not lock its folders, and gave none such a name.
_PREFIX = "apiproof-r-"
_NAME = rf"{_PREFIX}[0-9a-f]{{6}}"


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Its real path. The processes that were started as its own end with it."""
    folder, descriptor = _new_held_folder()
    try:
        yield folder
    finally:
        _discard(folder)
        os.close(descriptor)


def is_scratch_folder(name: str) -> bool:
    return name.startswith(_PREFIX) and re.fullmatch(_NAME, name) is not None


def remove_abandoned_folders() -> None:
    with suppress(FileNotFoundError):  # there is no temp folder that can be written
        files.discard_abandoned(_temp_folder(), _NAME, _discard)


def _temp_folder() -> str:
    return os.path.realpath(tempfile.gettempdir())


def _new_held_folder() -> tuple[str, int]:
    while True:
        folder = f"{_temp_folder()}/{_PREFIX}{os.urandom(3).hex()}"
        try:
            os.mkdir(folder, stat.S_IRWXU)
        except FileExistsError:
            continue
        with suppress(FileNotFoundError):  # another run took it for abandoned, before it could be held
            descriptor = os.open(folder, os.O_RDONLY)
            if files.hold(descriptor, folder):
                return folder, descriptor
            os.close(descriptor)


def _discard(folder: str) -> None:
    strays.end_all(folder)
    files.remove(folder)
    if os.path.isdir(folder):
        _unlock_folders(folder)
        files.remove(folder)


def _unlock_folders(folder: str) -> None:
    """Nothing can be removed from a folder that was made read-only."""
    with suppress(OSError):
        os.chmod(folder, stat.S_IRWXU)
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                _unlock_folders(entry.path)
