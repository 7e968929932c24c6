"""What the manifests and lock files have changed since a commit.

The environment may have the old versions, or in CI the new ones. So each side names what it needs and lacks.
"""

from __future__ import annotations

import os

from apiproof.audit.releases import is_newer
from apiproof.git import diff
from apiproof.git.command import Repository
from apiproof.impact.selection.moves import Move, Moves, together, with_notes
from apiproof.impact.selection.place import Place, Wanted, is_manifest
from apiproof.impact.selection.places import places_of
from apiproof.impact.trial import Trial
from apiproof.packages.environments import ECOSYSTEMS
from apiproof.packages.package import Package, same_version
from apiproof.packages.python import requirements_file
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.budget import UNLIMITED
from apiproof.support.cache import Inputs
from apiproof.support.documents import read_json, read_toml
from apiproof.support.errors import Undecided
from apiproof.support.scratch import scratch_folder

_JSON_FILES = (".json", "Pipfile.lock")
_TOML_FILES = (".toml", "Pipfile", "uv.lock", "poetry.lock", "pdm.lock")


def changed_since(project: Project, revision: str) -> list[Trial]:
    repository = Repository(project.top, UNLIMITED)
    base = diff.base_of(repository, revision)
    places = places_of(project)
    on_disk = _manifests_on_disk(places, project)
    changed = diff.changed_since(repository, base, staged=False).files
    changed = [name for name in changed if name in on_disk or _is_any_manifest(name) or _may_be_included(name)]
    if not changed:
        return []
    for name in on_disk.intersection(changed):
        _require_readable(f"{project.top}/{name}", name)
    texts = {name: files.peek(f"{project.top}/{name}") for name in on_disk.difference(changed)}
    texts |= diff.texts_at(repository, base, changed)
    with scratch_folder() as old_top:
        for name, text in texts.items():
            files.write(f"{old_top}/{name}", text.encode(errors="replace"), durable=False)
        moves = {place: _moves(place, place.wanted_in(old_top)) for place in places}
    return _with_what_is_unread(together(moves), changed)


def _is_any_manifest(name: str) -> bool:
    return any(is_manifest(name, ecosystem) for ecosystem in ECOSYSTEMS)


def _may_be_included(name: str) -> bool:
    """By a requirements file as it was, if not as it is."""
    return name.endswith((".txt", ".in"))


def _manifests_on_disk(places: list[Place], project: Project) -> set[str]:
    """By their names from the top of the checkout, with the files that requirements files include."""
    paths: list[str] = []
    for folder in {place.folder for place in places}:
        if os.path.isfile(folder):  # a script with a header
            paths += filter(os.path.isfile, [folder, f"{folder}.lock"])
        paths += [f"{folder}/{name}" for name in files.names_in(folder) if _is_any_manifest(name)]
        for content in requirements_file.read_all(folder):
            paths += content.paths
    return {os.path.relpath(path, project.top) for path in paths if files.is_within(path, project.top)}


def _require_readable(path: str, name: str) -> None:
    """A broken file reads as empty, which would pass for the removal of all that it names."""
    text = files.peek(path)
    if "\n<<<<<<< " in f"\n{text}":
        raise Undecided(f"{name} has a merge conflict")
    if name.endswith(_JSON_FILES) and ":" in text and not read_json(Inputs(), path):
        raise Undecided(f"{name} is not valid JSON")
    has_settings = any(line.strip()[:1] not in ("", "#") for line in text.splitlines())
    if name.endswith(_TOML_FILES) and has_settings and not read_toml(Inputs(), path):
        raise Undecided(f"{name} is not valid TOML")


def _with_what_is_unread(trials: list[Trial], changed: list[str]) -> list[Trial]:
    notes = []
    for name in changed:
        if name.endswith("pnpm-lock.yaml"):
            notes.append(f"of {name}, only the direct dependencies were compared")
        elif name.endswith(("bun.lock", "bun.lockb")):
            limit = f"{name} has changed, and apiproof cannot read it"
            if all(trial.is_empty for trial in trials):
                return [*trials, Trial((), name, problem=limit)]
            notes.append(f"{limit}, so only the ranges in package.json were compared")
    return with_notes(trials, notes)


def _moves(place: Place, old: dict[str, Wanted]) -> Moves:
    new = place.wanted
    gone = old.keys() - new.keys()
    moves: Moves = {}
    for name in gone:
        if removal := _removal(place, name, old[name], gone):
            moves[name] = removal
    for name, wanted in new.items():
        moves[name] = None
        if _has_changed(place, old.get(name), wanted) and not place.is_own(name):
            moves[name] = _change(place, name, old.get(name), wanted)
    return moves


def _has_changed(place: Place, old: Wanted | None, new: Wanted) -> bool:
    if old is None or old.versions != new.versions or old.sources != new.sources:
        return True
    return old.range != new.range and not any(place.admits(new.range, version) for version in new.versions)


def _change(place: Place, name: str, old: Wanted | None, new: Wanted) -> Move | None:
    package = place.installed(name)
    if not new.is_direct and not (package and new.versions):  # such as one for another platform
        return None
    installed = package.version if package else None
    if old is None:
        return _addition(place, name, new, installed)
    if not old.is_from_index or not new.is_from_index:
        return Move(name, name, problem=f"{name} has changed, and is not a plain release from an index")
    before = _old_spec(place, name, old, new, installed)
    after: str | None = place.newest_in(name, new.range)
    label = f"{name} {new.range}".rstrip()
    if new.versions and new.versions != old.versions:  # else there is no lock file, or it is behind the manifest
        version = _newest(place, new.versions - old.versions or new.versions)
        after = _unless_installed(place, name, version, installed)
        label = f"{name} {version}"
    if before == after:
        return None
    return Move(name, label, before, after, is_direct=new.is_direct)


def _old_spec(place: Place, name: str, old: Wanted, new: Wanted, installed: str | None) -> str | None:
    if old.versions:
        return _unless_installed(place, name, _newest(place, old.versions - new.versions or old.versions), installed)
    if installed and place.admits(old.range, installed):
        return None
    return place.newest_in(name, old.range)


def _addition(place: Place, name: str, new: Wanted, installed: str | None) -> Move | None:
    """It may have been there all along, for another package's sake, at another version."""
    if installed and new.versions and new.is_from_index:
        version = _newest(place, new.versions)
        if after := _unless_installed(place, name, version, installed):
            return Move(name, f"{name} {version}", after=after)
    if new.is_direct:
        return Move(name, note=f"{name} was added, so there is no older version to compare it with")
    return None


def _removal(place: Place, name: str, old: Wanted, gone: set[str]) -> Move | None:
    """Without a lock file, a package that no manifest names stays as long as another needs it."""
    if place.is_own(name) or _is_still_named(place, name):
        return None
    if old.is_locked and not any(wanted.is_locked for wanted in place.wanted.values()) and not old.is_direct:
        return None  # the lock file itself is gone
    if not old.is_locked:
        for dependent, needs in place.needs.items():
            if name in needs and dependent not in gone and not place.is_own(dependent):
                return Move(name, note=f"{name} is no longer declared, and stays only because {dependent} needs it")
    return Move(name, f"without {name}" if old.is_direct else "", removed=Package(place.ecosystem, name, name).key)


def _is_still_named(place: Place, name: str) -> bool:
    """As when it has moved to the root of a workspace."""
    for other in places_of(place.project):
        if other.ecosystem == place.ecosystem and place.shares_packages_with(other) and name in other.wanted:
            return True
    return False


def _newest(place: Place, versions: set[str]) -> str:
    newest, *others = sorted(versions)
    for version in others:
        if is_newer(version, newest, place.ecosystem):
            newest = version
    return newest


def _unless_installed(place: Place, name: str, version: str, installed: str | None) -> str | None:
    if installed and same_version(installed, version):
        return None
    return place.exact(name, version)
