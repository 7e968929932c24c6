"""Whether the files that fixed a finished issue have changed since."""

from __future__ import annotations

import re

from apiproof.git.command import git
from apiproof.issues.issue import Issue
from apiproof.issues.tracker import ISSUES
from apiproof.support.struct import Struct

CHANGED, UNCHANGED, UNKNOWN = "changed", "unchanged", "unknown"


class History(Struct):
    outcome: str
    commits: list[str]  # of the fix, the newest first
    files: list[str]
    changed: list[str]


def history(issue: Issue, root: str) -> History:
    """The fix is its `fix_commit`, else the commits whose subject names its id and that touch more than issues."""
    fixes = {commit: touched for commit in _commits(issue, root) if (touched := _touched(commit, root))}
    if not fixes:
        return History(UNKNOWN, [], [], [])
    fixed = sorted({file for touched in fixes.values() for file in touched})
    since = git(root, "diff", "--name-only", "--no-renames", "--relative", "-z", next(iter(fixes)), "--")
    changed = sorted(set(fixed).intersection((since or "").split("\0")))
    return History(UNKNOWN if since is None else CHANGED if changed else UNCHANGED, list(fixes), fixed, changed)


def _commits(issue: Issue, root: str) -> list[str]:
    if re.fullmatch(r"[0-9a-fA-F]{7,64}", issue.fix_commit):
        return [issue.fix_commit]
    log = git(root, "log", "--format=%h %s", "--fixed-strings", "--regexp-ignore-case", f"--grep={issue.name}") or ""
    named = re.compile(rf"(?<![\w-]){re.escape(issue.name)}(?!\d)", re.IGNORECASE)
    return [line.partition(" ")[0] for line in log.splitlines() if named.search(line)][:20]


def _touched(commit: str, root: str) -> list[str]:
    options = ("--format=", "--name-only", "--no-renames", "--relative", "--first-parent", "-m", "-z")
    names = (git(root, "show", *options, commit, "--") or "").split("\0")
    return [name for name in names if name.strip() and not name.startswith(f"{ISSUES}/")]
