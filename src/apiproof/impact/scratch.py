"""A folder for one run. One that a killed run has left behind is removed by the next."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from apiproof.support import files

_PREFIX = "apiproof-impact-"


@contextmanager
def scratch_folder() -> Iterator[str]:
    _remove_abandoned(tempfile.gettempdir())
    folder = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX))
    try:
        with files.Lock(folder):
            yield folder
    finally:
        files.remove(folder)


def _remove_abandoned(parent: str) -> None:
    for name in files.names_in(parent):
        folder = f"{parent}/{name}"
        # An empty one may be that of a run which has yet to lock it.
        if name.startswith(_PREFIX) and files.names_in(folder):
            with suppress(OSError), files.Lock(folder, wait=False):
                files.remove(folder)
