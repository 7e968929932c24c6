"""Starts to build what a command of apiproof's will need. In the client's sandbox the command itself could not."""

from __future__ import annotations

import os
import re

from apiproof.hooks.event import Event
from apiproof.project.root import DRAFTS, PROOFS, find_root
from apiproof.support import files, libraries

_RUN_PROOFS = ("record", "verify", "prove", "loop", "audit", "impact", "issue", "lessons", "doctor")
_ASK_INDEXES = ("prove", "loop", "audit", "impact", "sync", "doctor")
_JAVASCRIPT_FILE = r"\.[cm]?[jt]sx?\b"


def build_for(calls: list[list[str]], event: Event) -> None:
    bundles = set()
    if not libraries.are_ready():
        bundles.add(libraries.LIBRARY)
    for command, *arguments in calls:
        if command in _RUN_PROOFS:
            bundles |= {libraries.PYTEST, libraries.OLD_PYTEST}
            if command == "doctor" or _has_javascript(event):
                bundles |= {libraries.TYPESCRIPT, libraries.TSC}
        if command in _ASK_INDEXES or any(word.startswith("--with") for word in arguments):
            bundles |= {libraries.PIP, libraries.OLD_PIP}
    libraries.start_missing(sorted(bundles))


def _has_javascript(event: Event) -> bool:
    root = find_root(event.cwd, event.opened_folder)
    if any(os.path.isfile(f"{folder}/package.json") for folder in files.upward(event.cwd, root)):
        return True
    proofs = files.names_in(f"{root}/{PROOFS}") + files.names_in(f"{root}/{DRAFTS}")
    return re.search(_JAVASCRIPT_FILE, " ".join([event.command, *proofs])) is not None
