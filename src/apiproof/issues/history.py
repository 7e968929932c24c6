"""Whether the files that fixed a finished issue have changed since."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

from apiproof.git.command import git
from apiproof.issues.issue import Issue
from apiproof.issues.tracker import ISSUES

_COMMIT_HASH = r"[0-9a-fA-F]{7,64}"
_MOST_COMMITS = 20
_NAMES_ONLY = ("--name-only", "--no-renames", "--relative", "-z")


class Outcome(Enum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class History:
    outcome: Outcome
    commits: list[str]  # of the fix, the newest first
    files: list[str]  # that the fix touched
    changed: list[str]  # those of them that have changed since


def history_of(issue: Issue, root: str) -> History:
    """The fix is its `fix_commit`, or else the commits whose subject names it and that touch more than issues."""
    files_by_commit = {}
    for commit in _candidate_commits(issue, root):
        if files := _files_touched(commit, root):
            files_by_commit[commit] = files
    if not files_by_commit:
        return History(Outcome.UNKNOWN, commits=[], files=[], changed=[])
    commits = list(files_by_commit)
    fixed_files = set[str]().union(*files_by_commit.values())
    diff = git(root, "diff", *_NAMES_ONLY, commits[0], "--")
    if diff is None:
        return History(Outcome.UNKNOWN, commits, sorted(fixed_files), changed=[])
    changed = sorted(fixed_files.intersection(diff.split("\0")))
    outcome = Outcome.CHANGED if changed else Outcome.UNCHANGED
    return History(outcome, commits, sorted(fixed_files), changed)


def _candidate_commits(issue: Issue, root: str) -> list[str]:
    if re.fullmatch(_COMMIT_HASH, issue.fix_commit):
        return [issue.fix_commit]
    log = git(root, "log", "--format=%h %s", "--fixed-strings", "--regexp-ignore-case", f"--grep={issue.name}") or ""
    # git also finds the id in a commit's body, and finds BUG-1 in BUG-12.
    whole_id = re.compile(rf"(?<![\w-]){re.escape(issue.name)}(?!\d)", re.IGNORECASE)
    commits = [line.partition(" ")[0] for line in log.splitlines() if whole_id.search(line)]
    return commits[:_MOST_COMMITS]


def _files_touched(commit: str, root: str) -> list[str]:
    """For a merge, all that it brought in. Issues' own files are left out."""
    output = git(root, "show", "--format=", *_NAMES_ONLY, "--first-parent", "-m", commit, "--") or ""
    return [name for name in output.split("\0") if name.strip() and not name.startswith(f"{ISSUES}/")]
