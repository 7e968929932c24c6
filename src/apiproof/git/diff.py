"""What changed between two states of a checkout, with each moved file matched to where it was."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from apiproof.git.command import Repository
from apiproof.source.code import FILE_LIMIT
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

Texts = dict[str, str]  # by path from the top of the checkout; a file that is not there is left out
INDEX = ":0"  # in place of a revision
_SUBMODULE_MODE = "160000"
_COMMONPLACE = 50  # a line that this many deleted files have says nothing about which one moved
_RAW = ("--raw", "-z", "--no-renames", "--no-ext-diff", "--no-relative")


class Edit(Struct):
    path: str
    before: tuple[str, ...]  # no text for a new file, and several after a merge
    after: str
    moved_from: str | None = None


class ChangedPaths(Struct):
    files: list[str]
    submodules: list[str]


class DiskTexts(Struct):
    texts: Texts
    unreadable: dict[str, Undecided]


def edits(parents: Sequence[Texts], after: Texts) -> list[Edit]:
    """The files that moved, or that are like none of their versions in the parents."""
    moves = _moves(parents, after)
    result = []
    for path, text in sorted(after.items()):
        old_path = moves.get(path, path)
        old_texts = [parent[old_path] for parent in parents if old_path in parent]
        if text not in old_texts or path in moves:
            result.append(Edit(path, tuple(dict.fromkeys(old_texts)), text, moves.get(path)))
    return result


def _moves(parents: Sequence[Texts], after: Texts) -> dict[str, str]:
    """The old path of each file that moved. git's own detection would not look at untracked files."""
    before: Texts = {}
    for parent in parents:
        before.update(parent)
    deleted = _DeletedFiles({path: text for path, text in before.items() if path not in after})
    moves = {}
    for path, text in after.items():
        if path not in before and (old_path := deleted.source_of(text)):
            moves[path] = old_path
    return moves


class _DeletedFiles:
    """Indexed by their lines, so that a new file is not compared with each of them."""

    def __init__(self, texts: Texts) -> None:
        self._path_by_text = {text: path for path, text in texts.items()}
        self._lines_by_path = {path: _lines(text) for path, text in texts.items()}
        self._paths_by_line: dict[str, list[str]] = {}
        for path, lines in self._lines_by_path.items():
            for line in lines:
                self._paths_by_line.setdefault(line, []).append(path)

    def source_of(self, text: str) -> str | None:
        """The deleted file that is most like the text, if the two share half of their lines."""
        if not self._path_by_text:
            return None
        lines = _lines(text)
        path = self._path_by_text.get(text) or self._most_alike(lines)
        if path is None:
            return None
        old_lines = self._lines_by_path[path]
        if len(lines & old_lines) < max(len(lines), len(old_lines)) / 2:
            return None
        return path

    def _most_alike(self, lines: set[str]) -> str | None:
        shared_lines: Counter[str] = Counter()
        for line in lines:
            paths = self._paths_by_line.get(line, [])
            if len(paths) < _COMMONPLACE:
                shared_lines.update(paths)
        return max(sorted(shared_lines), key=lambda path: shared_lines[path], default=None)


def _lines(text: str) -> set[str]:
    return set(text.split("\n")) - {""}


def texts_at(repository: Repository, revision: str | None, paths: Iterable[str]) -> Texts:
    """The files as they are in a commit, or in the `INDEX`. Before the first commit the revision is None."""
    if not revision:
        return {}
    blobs = repository.blobs(f"{revision}:{path}" for path in paths)
    return {name.removeprefix(f"{revision}:"): files.Saved(content).text for name, content in blobs.items()}


def read_from_disk(top: str, paths: Iterable[str]) -> DiskTexts:
    texts = {}
    unreadable = {}
    for path in paths:
        try:
            text = files.read_text(f"{top}/{path}", FILE_LIMIT)
        except Undecided as error:
            unreadable[path] = error
            continue
        if text is not None:
            texts[path] = text
    return DiskTexts(texts, unreadable)


def being_merged(repository: Repository) -> list[str]:
    """The commits that an unfinished merge, cherry-pick or rebase is bringing in."""
    heads = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")
    return repository.output("rev-list", "--no-walk", "--ignore-missing", *heads, "--").split()


def require_commit(repository: Repository, revision: str) -> str:
    commit = repository.commit(revision)
    if commit is None:
        raise Undecided(f"{revision!r} is no commit here. A shallow clone must fetch it first")
    return commit


def base_of(repository: Repository, since: str | None, tip: str = "HEAD") -> str | None:
    """Where the work since that revision branched off; with no revision, HEAD. None before the first commit."""
    if repository.git("rev-parse", "--git-dir") is None:
        raise Undecided("a diff needs git, and a repository that it can read. See what `git status` says")
    if since is None:
        return repository.commit("HEAD")
    commit = require_commit(repository, since)
    base = repository.git("merge-base", commit, tip)
    if base is None and repository.git("rev-parse", "--is-shallow-repository") == "true\n":
        raise Undecided(f"this clone is too shallow to tell where the work branched off {since!r}. Fetch its history")
    return (base or commit).strip()


def changed_since(repository: Repository, base: str | None, *, staged: bool, end: str | None = None) -> ChangedPaths:
    """What differs from the base in the commit `end`, in the index, or else on disk, with untracked files."""
    tree = base or _empty_tree(repository)
    untracked: str | None = ""
    if end:
        raw_diff = repository.git("diff", *_RAW, tree, end, "--")
    elif staged:
        raw_diff = repository.git("diff", *_RAW, "--cached", tree, "--")
    else:
        raw_diff = repository.git("diff", *_RAW, tree, "--")
        untracked = repository.git("ls-files", "-z", "--others", "--exclude-standard")
    if raw_diff is None or untracked is None:
        raise Undecided("git could not list what changed")
    tracked = _parse_raw_diff(raw_diff)
    new_files = [path for path in untracked.split("\0") if path and not path.endswith("/")]
    return ChangedPaths(tracked.files + new_files, tracked.submodules)


def changed_by(repository: Repository, commit: str, parents: Sequence[str]) -> list[str]:
    """The files in which a commit differs from its first parent."""
    start = parents[0] if parents else "--root"
    return _parse_raw_diff(repository.output("diff-tree", "-r", "--no-commit-id", *_RAW, start, commit)).files


def _empty_tree(repository: Repository) -> str:
    return repository.output("hash-object", "-t", "tree", "/dev/null").strip()


def _parse_raw_diff(raw_diff: str) -> ChangedPaths:
    """Each entry is two fields: ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", and the path."""
    fields = raw_diff.split("\0")
    changed = ChangedPaths([], [])
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        modes = header.removeprefix(":").split()[:2]
        if _SUBMODULE_MODE in modes:
            changed.submodules.append(path)
        else:
            changed.files.append(path)
    return changed
