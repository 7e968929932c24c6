"""Which violations are a turn's fault.

An agent can change files without passing the gate, with a shell command for one. But a checkout also changes by merges,
pulls and restored files, and to blame the agent for those would be a false alarm. So a violation counts only if

1. it is there now, and was not when the turn began;
2. one of the turn's own edits brought it; and
3. that edit did not just fetch it from another branch or an older commit.
"""

from __future__ import annotations

from apiproof.gate.finding import Gap
from apiproof.gate.violations import EditChecker, Kind, Violation
from apiproof.gate.wording import partly_checked
from apiproof.git import turn
from apiproof.git.command import Repository
from apiproof.git.diff import Edit, Texts
from apiproof.git.snapshot import Snapshot
from apiproof.git.status import is_config
from apiproof.project.project import Project
from apiproof.support.budget import Budget
from apiproof.support.text import one_line

ViolationsByPath = dict[str, list[Violation]]


def violations_of_turn(snapshot: Snapshot, project: Project, budget: Budget) -> list[Violation]:
    """What the turn is to blame for, and then the files that could not be checked."""
    checker = EditChecker(snapshot.top, project, budget)
    try:
        return _violations(snapshot, Repository(snapshot.top, budget), checker)
    finally:
        checker.finish()


def _violations(snapshot: Snapshot, repository: Repository, checker: EditChecker) -> list[Violation]:
    changes = turn.changes_since(snapshot, repository)
    checker.start(changes.net_edits)
    config_deletions = _config_deletions(changes.deleted)

    blamed = _new_violations([*changes.net_edits, *config_deletions], checker)
    blamed = _brought_by([*config_deletions, *changes.own_edits], blamed, checker)

    suspect_edits = [edit for edit in changes.net_edits if blamed.get(edit.path)]
    versions = turn.other_versions(snapshot, repository, [edit.path for edit in suspect_edits])
    for edit in suspect_edits:
        blamed[edit.path] = _not_fetched(blamed[edit.path], edit, versions[edit.path], checker)

    violations = []
    for in_file in blamed.values():
        violations += in_file
    return violations + _unchecked_files(snapshot.top, changes, checker) + _gaps(snapshot.top, changes, checker)


def _config_deletions(deleted: Texts) -> list[Edit]:
    """Deleting a config brings back the defaults, so it is judged as emptying it."""
    return [Edit(path, (text,), "{}") for path, text in deleted.items() if is_config(path)]


def _new_violations(net_edits: list[Edit], checker: EditChecker) -> ViolationsByPath:
    """Rule 1."""
    by_path = {}
    for edit in net_edits:
        if violations := checker.violations(edit):
            by_path[edit.path] = violations
    return by_path


def _brought_by(own_edits: list[Edit], suspects: ViolationsByPath, checker: EditChecker) -> ViolationsByPath:
    """Rule 2. The edits come oldest first, so that blame follows a file when a later edit moves it."""
    paths_to_follow = set(suspects) | {edit.moved_from for edit in own_edits}
    keys_by_path: dict[str, set[str]] = {}
    for edit in own_edits:
        if edit.path in paths_to_follow:
            keys = keys_by_path.setdefault(edit.path, set())
            keys.update(_keys(checker.violations(edit)))
            if edit.moved_from:
                keys.update(keys_by_path.get(edit.moved_from, set()))
    return {path: _with_keys(violations, keys_by_path.get(path, set())) for path, violations in suspects.items()}


def _not_fetched(
    violations: list[Violation], edit: Edit, versions: turn.OtherVersions, checker: EditChecker
) -> list[Violation]:
    """Rule 3. To git, `checkout BRANCH -- FILE` and `merge --squash` look like the turn's own edits."""
    if edit.after in versions.on_branches:
        return []
    is_new_file = not edit.before
    if is_new_file and edit.after in versions.in_history:  # a deleted file was restored
        return []
    if versions.on_branches and violations[0].kind is Kind.CODE:
        # It may have been fetched and then edited. Judge it as if it had been a merge of those branches.
        as_merge = edit.replace(before=(*edit.before, *versions.on_branches))
        return _with_keys(violations, _keys(checker.violations(as_merge)))
    return violations


def _keys(violations: list[Violation]) -> set[str]:
    return {violation.key for violation in violations}


def _with_keys(violations: list[Violation], keys: set[str]) -> list[Violation]:
    return [violation for violation in violations if violation.key in keys]


def _unchecked_files(top: str, changes: turn.TurnChanges, checker: EditChecker) -> list[Violation]:
    reasons = {path: str(error) for path, error in changes.unreadable.items()}
    for edit in changes.net_edits:
        if edit in checker.failures:
            reasons[edit.path] = f"could not be judged ({checker.failures[edit]})"
    return [
        Violation(Kind.UNCHECKED, f"{top}/{path}", "unchecked", f"was not checked: it {reason}")
        for path, reason in reasons.items()
    ]


def _gaps(top: str, changes: turn.TurnChanges, checker: EditChecker) -> list[Violation]:
    """One for each cause. A checker that is missing would be so for every file, and is worth telling only once."""
    paths_by_gap: dict[Gap, list[str]] = {}
    for edit in changes.net_edits:
        for gap in checker.gaps.get(edit, ()):
            paths_by_gap.setdefault(gap, []).append(edit.path)
    violations = []
    for gap, paths in paths_by_gap.items():
        text = partly_checked(gap)
        if gap.is_out_of_time:
            text += f" ({one_line(', '.join(paths), 200)}). Run: apiproof gate --since HEAD"
        violations.append(Violation(Kind.PARTLY_CHECKED, f"{top}/{paths[0]}", text, text))
    return violations
