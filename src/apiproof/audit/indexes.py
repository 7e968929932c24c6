"""Asks about many packages at once. Whatever goes wrong is an answer too: unknown, with its cause."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from apiproof.audit.npm_index import NpmIndex
from apiproof.audit.pip_index import PipIndex
from apiproof.audit.recorded_packages import RecordedPackage
from apiproof.audit.releases import Releases, parse_version
from apiproof.packages.credentials import with_only_hosts
from apiproof.project.project import Project
from apiproof.proofs.secrets import Secrets
from apiproof.source.code import NPM, PYPI
from apiproof.support import sandbox
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel


class Index(Protocol):
    """The package indexes that an installer uses in one folder."""

    def releases(self, name: str) -> Releases | None:
        """None if the time ran out. Any other failure raises Undecided."""


_INDEX_BY_ECOSYSTEM: dict[str, type[PipIndex | NpmIndex]] = {PYPI: PipIndex, NPM: NpmIndex}
_LOOKUPS_AT_ONCE = 8


def look_up(
    packages: Sequence[RecordedPackage], project: Project, timeout: float, *, offline: bool
) -> dict[RecordedPackage, Releases]:
    releases = {}
    to_ask = []
    for recorded in dict.fromkeys(packages):
        if reason := _reason_not_to_ask(recorded, offline=offline):
            releases[recorded] = Releases(note=reason)
        else:
            to_ask.append(recorded)
    return releases | _Lookups(project, timeout).ask_all(to_ask)


def without_credentials(complaint: str) -> str:
    return Secrets().redact(with_only_hosts(complaint))


def _reason_not_to_ask(recorded: RecordedPackage, *, offline: bool) -> str | None:
    package = recorded.package
    if package.ecosystem not in _INDEX_BY_ECOSYSTEM:
        return "the record does not say whether it is from PyPI or npm, and the project does not have it"
    if not _INDEX_BY_ECOSYSTEM[package.ecosystem].valid_name.fullmatch(package.distribution):
        return "that is not a package's name"
    if not recorded.baseline:
        return "neither the record nor the project gives a version"
    if parse_version(recorded.baseline, package.ecosystem) is None:
        return "its version cannot be compared with others"
    if offline:
        return "not asked, with --offline"
    return None


class _Lookups:
    def __init__(self, project: Project, timeout: float) -> None:
        self._project = project
        self._timeout = timeout
        self._indexes: dict[tuple[str, str], Index | Undecided] = {}  # by ecosystem and folder

    def ask_all(self, packages: Sequence[RecordedPackage]) -> dict[RecordedPackage, Releases]:
        """Each package is asked about once for each folder, however many records name it."""
        questions = {}
        for recorded in packages:
            self._open_index(recorded.package.ecosystem, recorded.folder)
            questions[recorded.package.key, recorded.folder] = recorded
        results = in_parallel(self._ask, list(questions.values()), "Asking", _LOOKUPS_AT_ONCE)
        answers = dict(zip(questions, results, strict=True))
        return {recorded: answers[recorded.package.key, recorded.folder] for recorded in packages}

    def _open_index(self, ecosystem: str, folder: str) -> None:
        """This may install pip, so it is done before the threads start, and is not tried twice."""
        if (ecosystem, folder) in self._indexes:
            return
        try:
            self._indexes[ecosystem, folder] = _INDEX_BY_ECOSYSTEM[ecosystem](self._project, folder, self._timeout)
        except Undecided as error:
            self._indexes[ecosystem, folder] = error

    def _ask(self, recorded: RecordedPackage) -> Releases:
        index = self._indexes[recorded.package.ecosystem, recorded.folder]
        if isinstance(index, Undecided):
            return _unknown(index)
        try:
            releases = index.releases(recorded.package.distribution)
        except Undecided as error:
            return _unknown(error)
        if releases is None:
            return Releases(note=f"no answer in {self._timeout:g} seconds (see --index-timeout)")
        return releases


def _unknown(cause: Undecided) -> Releases:
    return Releases(note=sandbox.with_network_advice(without_credentials(str(cause))))
