"""The releases that `--latest`, `--fresh` and `--lowest` stand for."""

from __future__ import annotations

import re
from collections.abc import Callable

from apiproof.audit.indexes import look_up
from apiproof.audit.recorded_packages import RecordedPackage
from apiproof.audit.releases import Releases, is_newer, parse_version
from apiproof.impact.selection.moves import Move, Moves, one_at_a_time, together
from apiproof.impact.selection.place import Place, Wanted
from apiproof.impact.selection.places import places_of
from apiproof.impact.trial import Trial
from apiproof.packages.package import Package, same_version
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support.errors import Undecided

_INDEX_TIMEOUT = 30  # seconds
_LOWER_LIMIT = re.compile(r"(?:^|[\s,|])(?<![<=] )(?:>=?|\^|~=?|==?|)\s*v?\d")

_Direct = dict[str, Package]  # the installed packages that a folder's manifests take from an index, by name
_Choice = Callable[[Place, str, Package, Releases], Move | None]


def latest(project: Project) -> list[Trial]:
    return one_at_a_time(_from_indexes(project, _to_newest, lambda wanted: True))


def lowest(project: Project) -> list[Trial]:
    return together(_from_indexes(project, _to_floor, _has_floor))


def fresh(project: Project) -> list[Trial]:
    """The installer chooses, since the newest of one package may rule out the newest of another."""
    moves_by_place = {}
    for place, direct in _direct_dependencies(project).items():
        moves = moves_by_place[place] = _left_out(place, direct)
        # On npm each dependent has a range and a copy of its own, which one spec cannot stand for.
        names = _needed_by(set(direct), place) if place.ecosystem == PYPI else set(direct)
        for name in names:
            wanted = place.wanted.get(name, Wanted())
            if wanted.is_from_index and not place.is_own(name):
                moves[name] = Move(name, "the newest versions in range", after=_as_declared(place, name, wanted))
    return together(moves_by_place)


def _direct_dependencies(project: Project) -> dict[Place, _Direct]:
    by_place: dict[Place, _Direct] = {}
    for place in places_of(project):
        by_place[place] = {}
        for name, wanted in place.wanted.items():
            package = place.installed(name) if wanted.is_direct and wanted.is_from_index else None
            if package and not place.is_own(name):
                by_place[place][name] = package
    if any(by_place.values()):
        return by_place
    if any(place.wanted for place in by_place):
        raise Undecided("none of the declared dependencies is installed from an index. Install them first")
    raise Undecided("no manifest here declares a dependency. Name a release, such as httpx==0.28.1 or zod@4")


def _left_out(place: Place, direct: _Direct) -> Moves:
    moves: Moves = {}
    for name, wanted in place.wanted.items():
        if not wanted.is_direct:
            continue
        moves[name] = None
        if name not in direct and not place.is_own(name):
            reason = "is not installed" if wanted.is_from_index else "is not a plain release from an index"
            moves[name] = Move(name, note=f"{name} was left out: it {reason}")
    return moves


def _needed_by(names: set[str], place: Place) -> set[str]:
    """These, and the installed packages that they need: a new install takes the newest of those too."""
    needed = set(names)
    pending = list(names)
    while pending:
        for name in place.needs.get(pending.pop(), set()) - needed:
            if name in place.needs:
                needed.add(name)
                pending.append(name)
    return needed


def _as_declared(place: Place, name: str, wanted: Wanted) -> str:
    if wanted.pinned and not wanted.range:
        return place.exact(name, wanted.pinned)
    return place.newest_in(name, wanted.range)


def _from_indexes(project: Project, choose: _Choice, is_asked: Callable[[Wanted], bool]) -> dict[Place, Moves]:
    moves_by_place = {}
    questions = {}
    for place, direct in _direct_dependencies(project).items():
        moves = moves_by_place[place] = _left_out(place, direct)
        for name, package in direct.items():
            wanted = place.wanted[name]
            if is_asked(wanted):
                questions[place, name] = RecordedPackage(package, place.folder, None)
            elif not wanted.pinned:
                moves[name] = Move(name, note=f"{name} has no floor, so it was left as it is installed")
    answers = look_up(list(questions.values()), project, _INDEX_TIMEOUT, offline=False)
    for (place, name), question in questions.items():
        releases = answers[question]
        if releases.newest or releases.out_of_reach:
            moves_by_place[place][name] = choose(place, name, question.package, releases)
        else:
            moves_by_place[place][name] = Move(name, name, problem=f"{name}: {releases.note}")
    return moves_by_place


def _to_newest(place: Place, name: str, package: Package, releases: Releases) -> Move | None:
    note = f"{name} {releases.note}" if releases.out_of_reach else None
    if releases.newest and is_newer(releases.newest, package.version, place.ecosystem):
        spec = place.exact(name, releases.newest)
        return Move(name, spec, after=spec, note=note)
    if note:
        return Move(name, note=note)
    return None


def _has_floor(wanted: Wanted) -> bool:
    return _LOWER_LIMIT.search(wanted.range) is not None


def _to_floor(place: Place, name: str, package: Package, releases: Releases) -> Move | None:
    """The floor itself may never have been released, or not for this Python."""
    version_range = place.wanted[name].range
    candidates = []
    for version in releases.versions:
        parsed = parse_version(version, place.ecosystem)
        is_meant = parsed is not None and (not parsed.is_prerelease or version in version_range)
        if is_meant and place.admits(version_range, version):
            candidates.append((parsed, version))
    if not candidates:
        return Move(name, name, problem=f"{name} has no release in {version_range} that can be installed here")
    _, floor = min(candidates)
    if same_version(floor, package.version or ""):
        return None
    spec = place.exact(name, floor)
    return Move(name, spec, after=spec)
