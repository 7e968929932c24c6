"""Every command starts by removing what a killed one has left behind."""

from __future__ import annotations

import os
from contextlib import suppress

from apiproof.project import root
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.scratch import remove_abandoned_folders

_OUR_FOLDERS = (root.HOME, root.RECORDS, root.PROOFS, root.RAW, root.DRAFTS, root.LESSONS, root.APPROVED)


def remove_leftovers() -> None:
    remove_abandoned_folders()
    try:
        here = os.getcwd()
    except OSError:  # the working folder is gone, which not every command minds
        return
    project_root = root.find_root(here, here)
    for folder in _OUR_FOLDERS:
        with suppress(Undecided):  # a link leads elsewhere
            files.discard_abandoned(files.own_path(project_root, folder), files.TEMPORARY_NAME, files.remove)
