"""What one turn of a conversation did to a checkout, apart from what was there before or came from other commits."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from apiproof.git import diff
from apiproof.git.command import Repository
from apiproof.git.diff import Edit, Texts
from apiproof.git.snapshot import Snapshot, reflog
from apiproof.git.status import is_watched, read_status
from apiproof.support.errors import Undecided

_MOST_MOVES_OF_HEAD = 200
_MOST_ANCESTORS = 20
_NO_COPY = Undecided("was uncommitted when the turn began, and too large or one of too many to keep a copy of")


@dataclass(frozen=True)
class TurnChanges:
    # What the turn did itself, step by step: each of its commits, oldest first, then what it left uncommitted.
    own_edits: list[Edit] = field(default_factory=list)
    # For each file that it touched, the difference from the snapshot to now. A merge may have added to that.
    net_edits: list[Edit] = field(default_factory=list)
    deleted: Texts = field(default_factory=dict)  # as they were in the snapshot
    unreadable: dict[str, Undecided] = field(default_factory=dict)


@dataclass(frozen=True)
class OtherVersions:
    """The texts of one file that a turn could have fetched from git, without writing them."""

    on_branches: list[str]
    in_history: list[str]


@dataclass(frozen=True)
class _Commit:
    id: str
    parents: list[str]
    paths: list[str]  # the watched files that it changed


def changes_since(snapshot: Snapshot, repository: Repository) -> TurnChanges:
    status = read_status(repository)
    if status is None:
        if os.path.exists(f"{snapshot.top}/.git"):  # else it was a worktree, and has been removed
            raise Undecided("`git status` failed, or took too long")
        return TurnChanges()
    uncommitted = [path for path in status.dirty if snapshot.has_changed(path)]
    commits = _own_commits(snapshot, repository)
    touched = _touched_files(snapshot, uncommitted, commits)
    uncopied = {path: _NO_COPY for path in uncommitted if snapshot.lacks_copy_of(path) and _is_file(snapshot, path)}
    if not touched:
        return TurnChanges(unreadable=uncopied)
    disk = diff.read_from_disk(snapshot.top, [path for path in touched if not _is_link_or_folder(snapshot, path)])

    own_edits = []
    for commit in commits:
        own_edits += _committed_edits(commit, repository)
    own_edits += _uncommitted_edits(uncommitted, disk.texts, status.head, repository)

    before = snapshot.texts(repository, touched)
    stashed = _stashed_texts(snapshot, repository, list(disk.texts))
    deleted = {path: text for path, text in before.items() if path not in disk.texts and path not in disk.unreadable}
    return TurnChanges(own_edits, diff.edits([before, *stashed], disk.texts), deleted, uncopied | disk.unreadable)


def other_versions(snapshot: Snapshot, repository: Repository, paths: list[str]) -> dict[str, OtherVersions]:
    """For each file, its texts on the branches that the turn began with, and in the commits before its HEAD."""
    if not paths:
        return {}
    history = []
    if snapshot.head:
        history = repository.output("rev-list", f"-n{_MOST_ANCESTORS}", snapshot.head).split()
    versions = {path: OtherVersions([], []) for path in paths}
    for tip in snapshot.tips:
        if tip not in history:
            for path, text in diff.texts_at(repository, tip, paths).items():
                versions[path].on_branches.append(text)
    for ancestor in history[1:]:  # the first is HEAD itself
        for path, text in diff.texts_at(repository, ancestor, paths).items():
            versions[path].in_history.append(text)
    return versions


def _own_commits(snapshot: Snapshot, repository: Repository) -> list[_Commit]:
    """Oldest first. A checkout, merge, pull, rebase or reset moves HEAD too, but under another name in the reflog."""
    moves = reflog(repository, _MOST_MOVES_OF_HEAD)
    if snapshot.latest in moves:
        moves = moves[: moves.index(snapshot.latest)]
    commits = []
    for move in reversed(moves):
        ids, _, date_and_action = move.partition("|")
        action = date_and_action.partition("|")[2]
        if action.startswith("commit") and not action.startswith("commit (cherry-pick)"):
            commit, *parents = ids.split()
            paths = [path for path in diff.changed_by(repository, commit, parents) if is_watched(path)]
            commits.append(_Commit(commit, parents, paths))
    return commits


def _touched_files(snapshot: Snapshot, uncommitted: list[str], commits: list[_Commit]) -> list[str]:
    """Those that the turn changed or deleted, if it is known what they held before."""
    paths = set(uncommitted)
    for commit in commits:
        paths.update(commit.paths)
    for path in snapshot.uncommitted_files():
        if not os.path.lexists(f"{snapshot.top}/{path}"):  # git says nothing of an untracked file that is gone
            paths.add(path)
    return [path for path in sorted(paths) if not snapshot.lacks_copy_of(path)]


def _committed_edits(commit: _Commit, repository: Repository) -> list[Edit]:
    parents = [diff.texts_at(repository, parent, commit.paths) for parent in commit.parents]
    return diff.edits(parents, diff.texts_at(repository, commit.id, commit.paths))


def _uncommitted_edits(paths: list[str], on_disk: Texts, head: str | None, repository: Repository) -> list[Edit]:
    parents = [diff.texts_at(repository, parent, paths) for parent in [head, *diff.being_merged(repository)]]
    return diff.edits(parents, {path: on_disk[path] for path in paths if path in on_disk})


def _stashed_texts(snapshot: Snapshot, repository: Repository, paths: list[str]) -> list[Texts]:
    """What was stashed before the turn is earlier work too, even if the turn pops it."""
    texts = []
    for stash in snapshot.stashes:
        texts.append(diff.texts_at(repository, stash, paths))
        texts.append(diff.texts_at(repository, f"{stash}^3", paths))  # its untracked files
    return texts


def _is_file(snapshot: Snapshot, path: str) -> bool:
    return os.path.exists(f"{snapshot.top}/{path}") and not _is_link_or_folder(snapshot, path)


def _is_link_or_folder(snapshot: Snapshot, path: str) -> bool:
    full_path = f"{snapshot.top}/{path}"
    return os.path.islink(full_path) or os.path.isdir(full_path)
