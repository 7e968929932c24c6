"""An issue's rows and verdict."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apiproof.gate.waivers import BASELINE, waiver
from apiproof.gate.wording import remedy
from apiproof.issues import citations, prose
from apiproof.issues import issue as statuses
from apiproof.issues.issue import TARGETS_KEY, Issue
from apiproof.issues.target_evidence import Attempts, standing
from apiproof.issues.targets import NO_MODEL, Target, Targets
from apiproof.issues.tracker import Tracker
from apiproof.project.project import Project
from apiproof.registry import record
from apiproof.support.struct import Struct
from apiproof.support.text import count, one_line

PASS, WARN, FAIL = "PASS", "WARN", "FAIL"
READY, NOT_READY, BLOCKED = "READY", "NOT_READY", "BLOCKED"
_CRITERIA = re.compile(
    r"^[#*_ \t]{0,12}(?:acceptance(?: criteria| tests?)?|success criteria|definition of done|done when)"
    r"[*_ \t]*(?::[*_]*|$)"
    r"\s*(?:#{3,} .*\s*)?[^#\s]|^[ \t]{0,12}[-*+] \[[ x]\] +\S",
    re.IGNORECASE | re.MULTILINE,
)


class Row(Struct):
    check: str
    subject: str
    result: str
    detail: str


class Validation(Struct):
    issue: Issue
    rows: list[Row]

    @property
    def verdict(self) -> str:
        failed = {row.check for row in self.rows if row.result == FAIL}
        return BLOCKED if failed - {"target"} else NOT_READY if failed else READY


def validate(issue: Issue, targets: Targets, project: Project, tracker: Tracker, attempts: Attempts) -> Validation:
    text = prose.split(issue.body)[0]
    rows = [_target(target, project, attempts) for target in targets.found]
    if targets.caveat:
        result = PASS if targets.caveat == NO_MODEL else WARN
        rows.append(Row("discovery", TARGETS_KEY, result, f"not declared, so {targets.caveat}"))
    elif not rows:
        rows.append(Row("discovery", TARGETS_KEY, PASS, "declared empty" if targets.declared else "none were found"))
    rows += [*_status(issue, tracker), *_blockers(issue, tracker, project)]
    rows += [Row("citation", cited, WARN, wrong) for cited, wrong in citations.missing(issue, text, project)]
    has_criteria = bool(_CRITERIA.search(issue.body))
    rows.append(
        Row("criteria", "acceptance criteria", *((PASS, "present") if has_criteria else (WARN, "there are none")))
    )
    return Validation(issue, rows)


def _target(target: Target, project: Project, attempts: Attempts) -> Row:
    evidence = standing(target, project)
    state = evidence.state
    if state.name == record.PROVEN:
        failed = [claim.claim for each, _ in evidence.records for claim in each.claims(record.FAIL)]
        named = f"; {count(len(failed), 'failed claim')}: {one_line('; '.join(failed), 2000)}" if failed else ""
        return Row("target", target.name, PASS, f"proven{named}")
    if target.package and waiver(evidence, project.config) == BASELINE:
        return Row("target", target.name, PASS, "no record, and in the baseline")
    detail = f"{state.name} ({state.reason}); {attempts.outcome(target)}. {remedy(evidence)}"
    return Row("target", target.name, WARN if state.name == record.STALE else FAIL, detail)


def _status(issue: Issue, tracker: Tracker) -> Iterator[Row]:
    if issue.status == statuses.BLOCKED and not any(map(tracker.find, issue.blockers)):
        yield Row("status", issue.status, FAIL, "it is marked blocked, and names no known blocker")
    elif issue.status not in statuses.STATUSES:
        yield Row("status", issue.status, WARN, f"not one of {', '.join(statuses.STATUSES)}; taken as open")
    elif issue.status != statuses.OPEN:
        yield Row("status", issue.status, WARN, f"it is marked {issue.status}")


def _blockers(issue: Issue, tracker: Tracker, project: Project) -> Iterator[Row]:
    for name in issue.blockers:
        blocker = tracker.find(name)
        if blocker is None:
            yield Row("blocker", name, WARN, "unknown id: no such issue")
        else:
            yield Row("blocker", blocker.name, PASS if blocker.is_finished else FAIL, blocker.status)
    if cycle := _cycle(issue, tracker, project.remember(_cleared, tracker)):
        yield Row("cycle", " -> ".join(cycle), FAIL, "a cycle: these wait for each other")


def _cleared(_: Tracker) -> set[str]:
    """Issues from which no cycle can be reached, so that a long chain is walked once for a whole sprint."""
    return set()


def _cycle(issue: Issue, tracker: Tracker, cleared: set[str]) -> list[str]:
    """The first cycle among unfinished issues that this one waits for."""
    trail = {issue.name: iter(issue.blockers)}
    while trail:
        current = next(reversed(trail))
        name = next(trail[current], None)
        if name is None:
            del trail[current]
            cleared.add(current)
        elif (blocker := tracker.find(name)) and not blocker.is_finished and blocker.name not in cleared:
            if blocker.name in trail:
                names = list(trail)
                return [*names[names.index(blocker.name) :], blocker.name]
            trail[blocker.name] = iter(blocker.blockers)
    return []
