"""Puts a new build in the place of the old in one step, and removes what is no longer used."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from apiproof.packages import synced_state
from apiproof.packages.credentials import with_only_hosts
from apiproof.packages.synced_state import STATE
from apiproof.support import files, home
from apiproof.support.cache import KEPT_DAYS, Inputs
from apiproof.support.documents import read_json, string, strings
from apiproof.support.errors import Undecided


@dataclass
class Outcome:
    is_new: bool = True  # false if the earlier build was still right
    count: int = 0  # of the packages that were installed
    origin: str = ""  # such as "uv.lock, on Python 3.12.1"
    left_out: list[str] = field(default_factory=list)  # for each package that no sync can install, why
    failures: list[str] = field(default_factory=list)  # what another try may mend
    notes: list[str] = field(default_factory=list)


class Job(Protocol):
    """One environment to build."""

    ecosystem: str
    subject: str  # a script, or the folder that has the lock file or the manifest

    def inputs(self) -> list[str]:
        """The files that say what to install, and those that would if they were there."""

    def install(self, build: str) -> Outcome:
        """Into an empty folder."""


def sync(job: Job) -> Outcome:
    """If it fails or is killed, the earlier build stays."""
    slot = synced_state.slot_of(job.ecosystem, job.subject)
    while True:
        with files.Lock(slot) as descriptor:
            if _is_same_folder(descriptor, slot):  # another run may have swept it while this one waited
                try:
                    if _is_up_to_date(slot, job):
                        return Outcome(is_new=False, left_out=strings(_state(slot).get("left_out")))
                    return _rebuild(slot, job)
                finally:
                    _remove_other_builds(slot)


def sweep() -> None:
    """Remove the environments of projects that are gone, and those that nothing has used for a month."""
    oldest = time.time() - KEPT_DAYS * home.SECONDS_A_DAY
    for name in files.names_in(synced_state.store()):
        slot = f"{synced_state.store()}/{name}"
        with suppress(OSError), files.Lock(slot, wait=False):
            if os.path.getmtime(slot) < oldest or not os.path.exists(string(_state(slot).get("subject"))):
                files.remove(f"{slot}/{STATE}")  # first, so that no hook finds half a build
                files.remove(slot)
            elif len(files.names_in(slot)) > 2:  # a killed run's
                _remove_other_builds(slot)


def _is_same_folder(descriptor: int, slot: str) -> bool:
    return os.path.isdir(slot) and os.path.samestat(os.fstat(descriptor), os.stat(slot))


def _is_up_to_date(slot: str, job: Job) -> bool:
    synced, state = synced_state.read(slot, job.subject), _state(slot)
    if not synced or synced.changed or state.get("has_failures"):
        return False
    return state.get("inputs") == _fingerprints(job) and state.get("size") == _size_of(synced.folder)


def _rebuild(slot: str, job: Job) -> Outcome:
    fingerprints = _fingerprints(job)  # before the files are read, so that a change in between is noticed
    name = os.urandom(4).hex()
    os.mkdir(f"{slot}/{name}")  # under its final name, since a virtualenv cannot be moved
    try:
        outcome = job.install(f"{slot}/{name}")
    except Undecided as error:
        raise Undecided(with_only_hosts(str(error))) from None
    outcome.failures = [with_only_hosts(failure) for failure in outcome.failures]
    state = {
        "subject": job.subject,
        "build": name,
        "inputs": fingerprints,
        "size": _size_of(f"{slot}/{name}"),
        "left_out": outcome.left_out,
        "has_failures": bool(outcome.failures),
    }
    files.write(f"{slot}/{STATE}", json.dumps(state).encode())
    return outcome


def _size_of(build: str) -> int:
    """Its number of files, which shows if a cleaner has been at it, or its Python is gone. Tools' caches aside."""
    count = int(os.path.exists(f"{build}/bin/python"))
    for _, folders, names in os.walk(build):
        folders[:] = [name for name in folders if name not in ("__pycache__", ".cache")]
        count += len(names)
    return count


def _fingerprints(job: Job) -> dict[str, str]:
    return {os.path.relpath(path, job.subject): synced_state.fingerprint(Inputs(), path) for path in job.inputs()}


def _state(slot: str) -> dict[str, object]:
    return read_json(Inputs(), f"{slot}/{STATE}")


def _remove_other_builds(slot: str) -> None:
    kept = (STATE, _state(slot).get("build"))
    for name in files.names_in(slot):
        if name not in kept:
            files.remove(f"{slot}/{name}")
