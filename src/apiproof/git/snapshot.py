"""How a checkout stood when a turn of a conversation began, so that the turn's own changes can be told apart."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable

from apiproof.git import diff
from apiproof.git.command import Repository
from apiproof.git.diff import Texts
from apiproof.git.status import read_status
from apiproof.support import cache, files
from apiproof.support.struct import Struct
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.support.cache import Stamp

_MOST_COPIES = 2000  # of uncommitted files, for each turn; a change to one that has no copy is not seen
_COPY_LIMIT = 4 * files.MB
_MOST_TIPS = 20
_MOST_STASHES = 10
_SECOND = 10**9  # in nanoseconds, as are all times here
# A file's time can lag behind the clock by one tick of its file system.
_FINE_TICK = _SECOND // 50
_COARSE_TICK = 2 * _SECOND


class Snapshot(Struct):
    """Plain data, since it is kept on disk from a prompt until the turn's end."""

    top: str
    copies: str  # the folder with the uncommitted files' texts
    head: str | None
    latest: str  # the newest line of `reflog`
    stashes: list[str]
    tips: list[str]  # of the branches that were last worked on
    time: int
    dirty: dict[str, Stamp]  # what differed from HEAD; None for a deleted file

    def copy_of(self, path: str) -> str:
        """Where a dirty file's text is kept. The stamp is in the name, so an unchanged file is copied only once."""
        return f"{self.copies}/{digest(repr((path, self.dirty[path])))}"

    def uncommitted_files(self) -> list[str]:
        return [path for path, stamp in self.dirty.items() if stamp]

    def lacks_copy_of(self, path: str) -> bool:
        """Whether the file's text is lost, because it was uncommitted and over a limit for copying."""
        return self.dirty.get(path) is not None and not os.path.exists(self.copy_of(path))

    def texts(self, repository: Repository, paths: Iterable[str]) -> Texts:
        """The files as they were then."""
        committed = []
        copied = {}
        for path in paths:
            if path not in self.dirty:
                committed.append(path)
            elif self.dirty[path]:
                copied[path] = files.peek(self.copy_of(path))
        return diff.texts_at(repository, self.head, committed) | copied

    def has_changed(self, path: str) -> bool:
        """Whether a file that is dirty now was touched since."""
        stamp = cache.stamp(f"{self.top}/{path}")
        if path in self.dirty:
            return stamp != self.dirty[path]
        if stamp is None:
            return True
        # It may be an old file that git has only now begun to show, as after a change to .gitignore.
        changed_at = stamp[0]
        tick = _FINE_TICK if changed_at % _SECOND else _COARSE_TICK
        return changed_at >= self.time - tick


def take_snapshot(repository: Repository, copies: str) -> Snapshot | None:
    """None if git gives no answer."""
    status = read_status(repository)
    if status is None:
        return None
    snapshot = Snapshot(
        top=repository.top,
        copies=copies,
        head=status.head,
        latest=reflog(repository, 1)[0].strip(),
        stashes=_stashes(repository),
        tips=_branch_tips(repository),
        dirty={path: cache.stamp(f"{repository.top}/{path}") for path in status.dirty},
        time=time.time_ns(),
    )
    _copy_uncommitted_files(snapshot)
    return snapshot


def reflog(repository: Repository, most: int) -> list[str]:
    """HEAD's moves, newest first, each as `COMMIT PARENTS|HEAD@{SECONDS ZONE}|ACTION`. The last line is empty."""
    options = ("--walk-reflogs", "--date=raw", "--format=%H %P|%gd|%gs", f"-n{most}")
    return repository.output("log", *options, "HEAD", "--").split("\n")


def _stashes(repository: Repository) -> list[str]:
    return repository.output("log", "--walk-reflogs", "--format=%H", f"-n{_MOST_STASHES}", "refs/stash", "--").split()


def _branch_tips(repository: Repository) -> list[str]:
    options = (f"--count={_MOST_TIPS}", "--sort=-committerdate", "--format=%(objectname)")
    return list(dict.fromkeys(repository.output("for-each-ref", *options, "refs/heads", "refs/remotes").split()))


def _copy_uncommitted_files(snapshot: Snapshot) -> None:
    existing = _existing_copies(snapshot)
    uncopied = [path for path in snapshot.uncommitted_files() if snapshot.copy_of(path) not in existing]
    os.makedirs(snapshot.copies, 0o700, exist_ok=True)
    for path, text in diff.read_from_disk(snapshot.top, uncopied[:_MOST_COPIES]).texts.items():
        if len(text) <= _COPY_LIMIT:
            files.write(snapshot.copy_of(path), text.encode(errors="replace"), durable=False)


def remove_old_copies(snapshot: Snapshot) -> None:
    """Remove those that only earlier turns needed."""
    needed = {snapshot.copy_of(path) for path in snapshot.dirty}
    for copy in _existing_copies(snapshot) - needed:
        files.remove(copy)


def _existing_copies(snapshot: Snapshot) -> set[str]:
    return {f"{snapshot.copies}/{name}" for name in files.names_in(snapshot.copies)}


def after_interruption(old: Snapshot, new: Snapshot, last_command_ended: int) -> Snapshot:
    """The snapshot for a turn that follows an interrupted one, which was never checked.

    What changed until the agent's last command ended is still the agent's work. What changed later is the user's.
    """
    if last_command_ended < old.time:  # the interrupted turn ran no command
        return new
    if new.latest != old.latest and not _happened_by(new.latest, last_command_ended):  # the user has moved HEAD
        return new
    users_changes = {path: stamp for path, stamp in new.dirty.items() if not stamp or stamp[0] > last_command_ended}
    return old.replace(dirty=old.dirty | users_changes)


def _happened_by(reflog_line: str, moment: int) -> bool:
    seconds = reflog_line.partition("@{")[2].partition(" ")[0]
    return seconds.isdecimal() and int(seconds) * _SECOND <= moment
