"""What one turn of a conversation did to a checkout, apart from what was there before or came from other commits."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator

from apiproof.git import diff
from apiproof.git.command import git, without_filters
from apiproof.git.diff import Edit, Texts
from apiproof.project.root import CONFIG, HOME, RECORDS
from apiproof.source.code import may_be_code
from apiproof.support import cache, files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.support.cache import Stamp

MOST_COPIES = 2000  # of uncommitted files, for each turn; a change to one that has no copy is not seen
_COPY_LIMIT = 4 * files.MB
_MOST_COMMITS = 200
_MOST_TIPS = 20
_TICK = 2 * 10**9  # of the coarsest file system's clock
_INSTALLED = ("/node_modules/", "/site-packages/")
_STATUS = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
_REFLOG = ("log", "--walk-reflogs", "--date=raw", "--format=%H %P|%gd|%gs")


class Start(Struct):
    """A checkout as a turn found it. Plain data, so that it can be kept."""

    top: str
    copies: str  # the folder with the uncommitted files' texts
    head: str | None
    latest: str  # HEAD's latest move, in the reflog
    stashes: list[str]
    tips: list[str]  # of the branches that were last worked on
    time: int  # in nanoseconds
    dirty: dict[str, Stamp]  # what differed from HEAD; None for a deleted file

    def copy(self, path: str) -> str:
        return f"{self.copies}/{digest(repr((path, self.dirty[path])))}"

    def texts(self, paths: Iterable[str]) -> Texts:
        paths = set(paths)
        copies = (path for path in paths if self.dirty.get(path))
        return diff.at(self.top, self.head, paths - set(self.dirty)) | {it: files.peek(self.copy(it)) for it in copies}

    def has_changed(self, path: str) -> bool:
        """An old file that git has only now begun to show, as after a change to .gitignore, has not."""
        now = cache.stamp(f"{self.top}/{path}")
        if path in self.dirty or now is None:
            return self.dirty.get(path, ()) != now
        return now[0] >= self.time - (_TICK // 100 if now[0] % 10**9 else _TICK)

    def knows(self, path: str) -> bool:
        return not self.dirty.get(path) or os.path.exists(self.copy(path))


class Work(Struct):
    steps: list[list[Edit]]  # each commit that the turn made, oldest first, then what it left uncommitted
    outcome: list[Edit]  # for the files in them, from the start of the turn to now
    deleted: Texts  # as they were at the start


def start(top: str, copies: str) -> Start | None:
    """None without git. Only uncommitted files are read, and only if they changed since the last turn."""
    status = _status(top)
    if status is None:
        return None
    latest = (git(top, *_REFLOG, "-n1", "HEAD", "--") or "").strip()
    stashes = (git(top, "log", "--walk-reflogs", "--format=%H", "-n10", "refs/stash", "--") or "").split()
    listing = ("for-each-ref", f"--count={_MOST_TIPS}", "--sort=-committerdate", "--format=%(objectname)")
    tips = list(dict.fromkeys((git(top, *listing, "refs/heads", "refs/remotes") or "").split()))
    dirty = {path: cache.stamp(f"{top}/{path}") for path in status[1]}
    found = Start(top, copies, status[0], latest, stashes, tips, time.time_ns(), dirty)
    kept = set(files.names_in(copies))
    lacking = [path for path, stamp in found.dirty.items() if stamp and os.path.basename(found.copy(path)) not in kept]
    os.makedirs(copies, 0o700, exist_ok=True)
    for path, text in diff.on_disk(top, lacking[:MOST_COPIES], lambda *_: None).items():
        if len(text) <= _COPY_LIMIT:
            files.write(found.copy(path), text.encode(errors="replace"), durable=False)
    return found


def continued(old: Start, new: Start, until: int) -> Start:
    """A turn that was interrupted had no Stop. What it had done `until` its last command ended is still its own."""
    moved = new.latest.partition("@{")[2].partition(" ")[0]
    if until < old.time or (new.latest != old.latest and not (moved.isdecimal() and int(moved) * 10**9 <= until)):
        return new
    later = {path: stamp for path, stamp in new.dirty.items() if not stamp or stamp[0] > until}
    return old.replace(dirty=old.dirty | later)


def tidy(began: Start) -> None:
    """Remove the copies that earlier turns needed."""
    needed = set(map(began.copy, began.dirty))
    for path in (f"{began.copies}/{name}" for name in files.names_in(began.copies)):
        if path not in needed:
            files.remove(path)


def work(began: Start, skipped: dict[str, Undecided]) -> Work:
    top = began.top
    status = _status(top)
    if status is None:
        return Work([], [], {})
    dirty = [path for path in status[1] if began.has_changed(path)]
    commits = list(_own_commits(began))
    changed = [list(filter(_matters, diff.changed_by(top, own[0], "".join(own[1:2])))) for own in commits]
    gone = [path for path, stamp in began.dirty.items() if stamp and not os.path.lexists(f"{top}/{path}")]
    touched = set(filter(began.knows, [*dirty, *gone, *(path for paths in changed for path in paths)]))
    if not touched:
        return Work([], [], {})
    now = diff.on_disk(top, (path for path in touched if not _is_link_or_folder(f"{top}/{path}")), skipped.__setitem__)
    steps = [
        diff.edits([diff.at(top, parent, paths) for parent in own[1:]], diff.at(top, own[0], paths))
        for own, paths in zip(commits, changed, strict=True)
    ]
    parents = [diff.at(top, parent, dirty) for parent in [status[0], *diff.being_merged(top)]]
    steps.append(diff.edits(parents, {path: now[path] for path in dirty if path in now}))
    stashed = [diff.at(top, stash + part, touched) for stash in began.stashes for part in ("", "^3")]
    before = began.texts(touched)
    outcome = diff.edits([before, *({it: texts[it] for it in texts if it in now} for texts in stashed)], now)
    deleted = {path: text for path, text in before.items() if path not in now and path not in skipped}
    return Work(steps, outcome, deleted)


def elsewhere(began: Start, paths: list[str]) -> tuple[list[Texts], list[Texts]]:
    """The files as the turn could have fetched them: from the branches that it began with, and from recent history."""
    history = (git(began.top, "rev-list", f"-n{_MOST_TIPS}", began.head) or "").split() if began.head else []
    others = [tip for tip in began.tips if tip not in history]
    return [diff.at(began.top, tip, paths) for tip in others], [diff.at(began.top, it, paths) for it in history[1:]]


def _own_commits(began: Start) -> Iterator[list[str]]:
    """Each with its parents. A checkout, merge, pull, rebase or reset moves HEAD under another name."""
    moves = (git(began.top, *_REFLOG, f"-n{_MOST_COMMITS}", "HEAD", "--") or "").split("\n")
    for move in reversed(moves[: moves.index(began.latest)] if began.latest in moves else moves):
        commits, _, rest = move.partition("|")
        action = rest.partition("|")[2]
        if action.startswith("commit") and not action.startswith("commit (cherry-pick)"):
            yield commits.split()


def _status(top: str) -> tuple[str | None, list[str]] | None:
    """HEAD, and the files that differ from it. The config and records count even if git ignores them."""
    output = git(top, *without_filters(top), "status", *_STATUS, "--untracked-files=all", "--ignored=matching")
    if output is None:
        return None
    head, paths = None, []
    for entry in output.split("\0"):
        if entry.startswith("# branch.oid ") and "(" not in entry:
            head = entry.split()[-1]
        elif entry[:1] in _FIELDS_BEFORE_PATH:
            path = entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])[-1]
            paths += _ours_in(top, path) if entry[0] == "!" else [path]
    return head, list(filter(_matters, paths))


def _ours_in(top: str, ignored: str) -> list[str]:
    root, found, _ = f"/{ignored}".rpartition(f"/{HOME}/")
    if not found:
        return []
    ours = [CONFIG, *(f"{RECORDS}/{name}" for name in files.names_in(f"{top}{root}/{RECORDS}"))]
    return [path for path in (f"{root}/{name}"[1:] for name in ours) if path.startswith(ignored)]


def _matters(path: str) -> bool:
    if f"/{path}".endswith(f"/{CONFIG}") or f"/{os.path.dirname(path)}".endswith(f"/{RECORDS}"):
        return True
    return may_be_code(path) and not path.endswith("/") and not any(mark in f"/{path}" for mark in _INSTALLED)


def _is_link_or_folder(path: str) -> bool:
    return os.path.islink(path) or os.path.isdir(path)
