"""Checks an issue, giving one row for each thing checked and a verdict on the whole."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

from apiproof.gate.waivers import BASELINE, waiver
from apiproof.gate.wording import remedy
from apiproof.issues.citations import CitationChecker, citations_in
from apiproof.issues.cycles import CycleFinder
from apiproof.issues.issue import BLOCKED, OPEN, STATUSES, TARGETS_KEY, Issue
from apiproof.issues.premises import premise_rows
from apiproof.issues.rows import Check, Result, Row
from apiproof.issues.target_evidence import Attempts, evidence_of
from apiproof.issues.targets import Target, Targets
from apiproof.issues.tracker import Tracker
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import FAIL, PROVEN, STALE
from apiproof.support.text import count, one_line

_CRITERIA = re.compile(
    # A heading or a label,
    r"^[#*_ \t]{0,12}(?:acceptance(?: criteria| tests?)?|success criteria|definition of done|done when)"
    r"[*_ \t]*(?::[*_]*|$)"
    # with some text under it, perhaps after a subheading;
    r"\s*(?:#{3,} .*\s*)?[^#\s]"
    # or else an item of a checklist.
    r"|^[ \t]{0,12}[-*+] \[[ x]\] +\S",
    re.IGNORECASE | re.MULTILINE,
)


class Verdict(Enum):
    READY = "READY"
    NOT_READY = "NOT_READY"  # proofs are lacking, or the issue must be corrected
    BLOCKED = "BLOCKED"


@dataclass(frozen=True)
class Validation:
    issue: Issue
    rows: list[Row]

    @property
    def failing_rows(self) -> list[Row]:
        return [row for row in self.rows if row.result is Result.FAIL]

    @property
    def is_ready(self) -> bool:
        return not self.failing_rows

    @property
    def verdict(self) -> Verdict:
        if self.is_ready:
            return Verdict.READY
        if all(row.check in (Check.TARGET, Check.CALL, Check.CLAIM) for row in self.failing_rows):
            return Verdict.NOT_READY
        return Verdict.BLOCKED


class Validator:
    """Use one for all the issues of a command, so that what they have in common is looked up once."""

    def __init__(self, project: Project, tracker: Tracker, attempts: Attempts) -> None:
        self._project = project
        self._tracker = tracker
        self._attempts = attempts
        self._cycles = CycleFinder(tracker)
        self._citations = CitationChecker(project.root)

    def validate(self, issue: Issue, targets: Targets) -> Validation:
        rows = [self._target_row(target) for target in targets.items]
        rows += premise_rows(issue, self._project)
        rows += _discovery_rows(targets)
        rows += self._status_rows(issue)
        rows += [self._blocker_row(name) for name in issue.blockers]
        if cycle := self._cycles.first_cycle(issue):
            rows.append(Row(Check.CYCLE, " -> ".join(cycle), Result.FAIL, "a cycle: these wait for each other"))
        for citation in citations_in(issue):
            if fault := self._citations.fault(citation, issue):
                rows.append(Row(Check.CITATION, citation.text, Result.WARN, fault))
        rows.append(_criteria_row(issue))
        return Validation(issue, rows)

    def _target_row(self, target: Target) -> Row:
        evidence = evidence_of(target, self._project)
        state = evidence.state
        if state.name == PROVEN:
            return Row(Check.TARGET, target.name, Result.PASS, _describe_proven(evidence))
        if target.package and waiver(evidence, self._project.config) == BASELINE:
            return Row(Check.TARGET, target.name, Result.PASS, "no record, and in the baseline")
        result = Result.WARN if state.name == STALE else Result.FAIL
        detail = f"{state.name} ({state.reason}); {self._attempts.get(target).description}. {remedy(evidence)}"
        return Row(Check.TARGET, target.name, result, detail)

    def _status_rows(self, issue: Issue) -> list[Row]:
        status = issue.status
        if status == OPEN:
            return []
        if status == BLOCKED and not any(self._tracker.find(name) for name in issue.blockers):
            return [Row(Check.STATUS, status, Result.FAIL, "it is marked blocked, and names no known blocker")]
        if status not in STATUSES:
            return [Row(Check.STATUS, status, Result.WARN, f"not one of {', '.join(STATUSES)}; taken as open")]
        return [Row(Check.STATUS, status, Result.WARN, f"it is marked {status}")]

    def _blocker_row(self, name: str) -> Row:
        blocker = self._tracker.find(name)
        if blocker is None:
            return Row(Check.BLOCKER, name, Result.WARN, "unknown id: no such issue")
        result = Result.PASS if blocker.is_finished else Result.FAIL
        return Row(Check.BLOCKER, blocker.name, result, blocker.status)


def _describe_proven(evidence: Evidence) -> str:
    """A proven target may still have false claims, and the issue may rest on one of them."""
    failed_claims = []
    for record, _ in evidence.records:
        failed_claims += [claim.claim for claim in record.claims(FAIL)]
    if not failed_claims:
        return "proven"
    return f"proven; {count(len(failed_claims), 'false claim')}: {one_line('; '.join(failed_claims), limit=2000)}"


def _discovery_rows(targets: Targets) -> list[Row]:
    """Says how targets were looked for, where their own rows would leave that unclear."""
    if targets.caveat:
        result = Result.PASS if targets.extraction_error is None else Result.WARN
        return [Row(Check.DISCOVERY, TARGETS_KEY, result, f"not declared, so {targets.caveat}")]
    if targets.items:
        return []
    detail = "declared empty" if targets.declared else "none were found"
    return [Row(Check.DISCOVERY, TARGETS_KEY, Result.PASS, detail)]


def _criteria_row(issue: Issue) -> Row:
    if _CRITERIA.search(issue.body):
        return Row(Check.CRITERIA, "acceptance criteria", Result.PASS, "present")
    return Row(Check.CRITERIA, "acceptance criteria", Result.WARN, "there are none")
