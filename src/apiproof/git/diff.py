"""What changed between two states of a checkout, with each moved file matched to where it was."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from apiproof.git.command import blobs, commit, git
from apiproof.source.code import FILE_LIMIT
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

Texts = dict[str, str]  # by path from the top of the checkout; a file that is not there is left out
INDEX = ":0"
_SUBMODULE = "160000"
_COMMONPLACE = 50  # a line that this many deleted files have says nothing about which one moved
_RAW = ("--raw", "-z", "--no-renames", "--no-ext-diff", "--no-relative")


class Edit(Struct):
    path: str
    before: list[str]  # none for a new file, and several after a merge
    after: str
    moved_from: str | None = None


def edits(befores: Sequence[Mapping[str, str]], after: Mapping[str, str]) -> list[Edit]:
    """The files that are like none of their earlier versions."""
    gone = {path: text for before in befores for path, text in before.items() if path not in after}
    new = {path: text for path, text in after.items() if not any(path in before for before in befores)}
    moves = _moves(gone, new)
    found = []
    for path, text in sorted(after.items()):
        old = [before[moves.get(path, path)] for before in befores if moves.get(path, path) in before]
        if text not in old or path in moves:
            found.append(Edit(path, list(dict.fromkeys(old)), text, moves.get(path)))
    return found


def _moves(gone: Texts, new: Texts) -> dict[str, str]:
    """Where each new file was, if half its lines are a deleted file's. git would not look at untracked files."""
    by_text = {text: path for path, text in gone.items()}
    lines = {path: _lines(text) for path, text in gone.items()}
    holders: dict[str, list[str]] = {}
    for path, own in lines.items():
        for line in own:
            holders.setdefault(line, []).append(path)
    moves = {}
    for path, text in new.items() if gone else ():
        own = _lines(text)
        votes = Counter(it for line in own if len(holders.get(line, ())) < _COMMONPLACE for it in holders.get(line, ()))
        best = by_text.get(text) or max(sorted(votes), key=votes.__getitem__, default=None)
        if best and 2 * len(own & lines[best]) >= max(len(own), len(lines[best])):
            moves[path] = best
    return moves


def _lines(text: str) -> set[str]:
    return set(text.split("\n")) - {""}


def at(top: str, revision: str | None, paths: Iterable[str]) -> Texts:
    """The files as they are in a commit, or in the `INDEX`."""
    found = blobs(top, (f"{revision}:{path}" for path in paths)) if revision else {}
    return {name.removeprefix(f"{revision}:"): files.Saved(content).text for name, content in found.items()}


def on_disk(top: str, paths: Iterable[str], skipped: Callable[[str, Undecided], None]) -> Texts:
    found = {}
    for path in paths:
        try:
            if (text := files.read_text(f"{top}/{path}", FILE_LIMIT)) is not None:
                found[path] = text
        except Undecided as error:
            skipped(path, error)
    return found


def being_merged(top: str) -> list[str]:
    """The commits that an unfinished merge, cherry-pick or rebase is bringing in."""
    marks = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")
    return (git(top, "rev-list", "--no-walk", "--ignore-missing", *marks, "--") or "").split()


def base_of(top: str, since: str | None) -> str | None:
    """Where the work since that revision branched off; with none, HEAD. None before the first commit."""
    if git(top, "rev-parse", "--git-dir") is None:
        raise Undecided("a diff needs git, and a repository that it can read. See what `git status` says")
    if since is None:
        return commit(top, "HEAD")
    wanted = commit(top, since)
    if wanted is None:
        raise Undecided(f"{since!r} is no commit here. A shallow clone must fetch it first")
    base = git(top, "merge-base", wanted, "HEAD")
    if base is None and git(top, "rev-parse", "--is-shallow-repository") == "true\n":
        raise Undecided(f"this clone is too shallow to tell where the work branched off {since!r}. Fetch its history")
    return (base or wanted).strip()


def changed_since(top: str, base: str | None, *, staged: bool) -> tuple[list[str], list[str]]:
    """The files that differ in the index or on disk, untracked ones too; and the submodules that do."""
    empty = "" if base else (git(top, "hash-object", "-t", "tree", "/dev/null") or "").strip()
    raw = git(top, "diff", *_RAW, *["--cached"] * staged, base or empty, "--")
    others = "" if staged else git(top, "ls-files", "-z", "--others", "--exclude-standard")
    if raw is None or others is None:
        raise Undecided("git could not list what changed")
    paths, submodules = _listed(raw)
    return paths + [path for path in others.split("\0")[:-1] if not path.endswith("/")], submodules


def changed_by(top: str, revision: str, parent: str | None) -> list[str]:
    ends = [parent, revision] if parent else ["--root", revision]
    return _listed(git(top, "diff-tree", "-r", "--no-commit-id", *_RAW, *ends) or "")[0]


def _listed(raw: str) -> tuple[list[str], list[str]]:
    fields = raw.split("\0")
    entries = [
        (_SUBMODULE in modes[1:].split()[:2], path) for modes, path in zip(fields[::2], fields[1::2], strict=False)
    ]
    return [path for is_module, path in entries if not is_module], [path for is_module, path in entries if is_module]
