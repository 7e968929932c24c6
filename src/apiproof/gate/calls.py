"""Findings for the uses in a change that the installed versions will refuse, and notes on those that are deprecated."""

from __future__ import annotations

from collections import Counter

from apiproof.calls.check import CallReader, CheckedUse
from apiproof.calls.checkers import CheckerFailed, Checkers
from apiproof.calls.problem import Job, Problem
from apiproof.calls.verdict import UNKNOWN, Answer, FaultKind, Verdict
from apiproof.gate.finding import BAD_ARGUMENTS, DEPRECATED, NO_SUCH_NAME, CallReport, Finding, Gap
from apiproof.gate.waivers import is_skipped
from apiproof.gate.wording import call_message
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package, same_version
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.source.change import Change
from apiproof.source.code import PYPI
from apiproof.source.reference import Reference
from apiproof.support.budget import UNLIMITED, Budget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

SECONDS_KEPT_BACK = 6  # of a hook's time, for the rest of its work. That leaves a write four seconds for its calls.
_CODES = {FaultKind.BAD_ARGUMENTS: BAD_ARGUMENTS, FaultKind.DEPRECATED: DEPRECATED}
_UNREAD = Gap("the packages were not read in time", is_out_of_time=True)


class ProjectCalls:
    """Checks a project's calls by reading its packages, by its proofs, and with a type checker. Close it after use."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._reader = CallReader()
        self._checkers: dict[Budget, Checkers] = {}
        self._proven_missing: dict[Package, dict[str, str]] = {}
        self._cached_problems: dict[str, list[Problem]] = {}

    def start(self, changes: list[Change], budget: Budget, *, deprecations: bool) -> None:
        """Set the checkers to work on changes that `report` will be asked about."""
        jobs = [_job(change, deprecations) for change in changes if change.path not in self._cached_problems]
        self._checkers_for(budget).submit(jobs)

    def start_on_whole_files(self, changes: list[Change], all_sources: list[str], *, deprecations: bool) -> None:
        """The same for all of a project, whose problems are kept on disk until one of its files changes."""
        from apiproof.calls.problem_cache import problems_by_path

        jobs = [_job(change, deprecations) for change in changes]
        self._cached_problems = problems_by_path(jobs, all_sources, self._checkers_for(UNLIMITED), self._project)

    def report(
        self, change: Change, packages: dict[Package, list[Origin]], budget: Budget, *, deprecations: bool
    ) -> CallReport:
        problems, gaps = self._problems_by_reading(change, packages, budget)
        try:
            problems += self._problems_by_checker(change, budget, deprecations)
        except CheckerFailed as failure:
            gaps.append(Gap(str(failure), failure.is_out_of_time))
        findings, notes = [], []
        for problem in _without_repeats(problems):
            finding = _finding(change.path, problem)
            if finding.code != DEPRECATED:
                findings.append(finding)
            elif deprecations:
                notes.append(finding)
        return CallReport(findings, notes, gaps)

    def report_by_reading(self, change: Change, packages: dict[Package, list[Origin]], budget: Budget) -> CallReport:
        """The quick part of `report`, which starts no checker."""
        problems, gaps = self._problems_by_reading(change, packages, budget)
        findings = [_finding(change.path, problem) for problem in _without_repeats(problems)]
        return CallReport([finding for finding in findings if finding.code != DEPRECATED], [], gaps)

    def close(self) -> None:
        for checkers in self._checkers.values():
            checkers.close()
        self._checkers.clear()

    def verdicts(self, change: Change, packages: dict[Package, list[Origin]], budget: Budget) -> Iterator[CheckedUse]:
        """From reading the packages. Where that cannot tell, the project's proofs may."""
        environment = environments_of(self._project).of_file(change.path, change.after)
        for checked in self._reader.check(change, environment, _share_of(budget), packages):
            # Only Python proofs record the names that they found missing.
            if checked.verdict.answer is Answer.UNKNOWN and environment.ecosystem == PYPI:
                yield checked.replace(verdict=self._verdict_from_proofs(checked.use, checked.package))
            else:
                yield checked

    def _problems_by_reading(
        self, change: Change, packages: dict[Package, list[Origin]], budget: Budget
    ) -> tuple[list[Problem], list[Gap]]:
        problems = []
        gaps = []
        new_uses = None  # worked out on first need, since it takes a parse of the whole file
        for checked in self.verdicts(change, packages, budget):
            use, fault = checked.use, checked.verdict.fault
            if checked.verdict.answer is Answer.UNREAD:
                gaps = [_UNREAD]
            if fault is None or not fault.is_caused_by(use):
                continue
            if new_uses is None:
                new_uses = _new_uses(change)
            if use in new_uses:
                problems.append(Problem(use.line, checked.package, fault))
        return problems, gaps

    def _problems_by_checker(self, change: Change, budget: Budget, deprecations: bool) -> list[Problem]:
        checkers = self._checkers_for(budget)
        problems = self._cached_problems.get(change.path)
        if problems is None:
            problems = checkers.problems(_job(change, deprecations))
        problems = [problem for problem in problems if not is_skipped(problem.package, self._project.config)]
        if change.added_lines is None or not any(_may_be_old(problem, change) for problem in problems):
            return problems
        # Editing the line around an old mistake does not make it a new one.
        removed_lines = Change(change.path, change.after, change.before).added_lines or []
        old_problems = checkers.problems(Job(change.path, change.before, frozenset(removed_lines)))
        added = _count_faults(problems) - _count_faults(old_problems)
        return [problem for problem in problems if problem.fault.description in added]

    def _checkers_for(self, budget: Budget) -> Checkers:
        if budget not in self._checkers:
            self._checkers[budget] = Checkers(self._project, _share_of(budget))
        return self._checkers[budget]

    def _verdict_from_proofs(self, use: Reference, package: Package) -> Verdict:
        if package not in self._proven_missing:
            self._proven_missing[package] = _missing_in_proofs(package, self._project)
        for name, error in self._proven_missing[package].items():
            if f"{use.dotted}.".startswith(f"{name}."):
                return Verdict.missing_attribute(name, f"A proof saw: {error}")
        return UNKNOWN


def _share_of(budget: Budget) -> Budget:
    return budget.share_for("calls", budget.remaining() - SECONDS_KEPT_BACK)


def _job(change: Change, deprecations: bool) -> Job:
    lines = None if change.added_lines is None else frozenset(change.added_lines)
    return Job(change.path, change.after, lines, wants_deprecations=deprecations, is_whole=change.rewrites)


def _finding(path: str, problem: Problem) -> Finding:
    code = _CODES.get(problem.fault.kind, NO_SUCH_NAME)
    message = call_message(problem.package, problem.fault.description, problem.fault.advice, problem.fault.about)
    return Finding(
        path,
        problem.line,
        code,
        problem.package,
        message,
        may_deny=code != DEPRECATED,
        is_tentative=problem.is_tentative,
    )


def _without_repeats(problems: list[Problem]) -> list[Problem]:
    """One for each name on each line, though both checks may find it. A missing module is given only once."""
    first: dict[tuple[int | None, str], Problem] = {}
    for problem in problems:
        if problem.fault.kind is FaultKind.NO_MODULE:
            first.setdefault((None, problem.fault.name), problem)
        else:
            first.setdefault((problem.line, _last_word(problem)), problem)
    return list(first.values())


def _last_word(problem: Problem) -> str:
    return problem.fault.name.rpartition(".")[2]


def _may_be_old(problem: Problem, change: Change) -> bool:
    """A deprecation is told only once anyway, so it is not worth a second check."""
    return problem.fault.kind is not FaultKind.DEPRECATED and _last_word(problem) in change.before.text


def _count_faults(problems: list[Problem]) -> Counter[str]:
    return Counter(problem.fault.description for problem in problems)


def _new_uses(change: Change) -> set[Reference]:
    """The uses that the file now has more of. Editing the line around an old mistake does not make it a new one."""
    uses = change.after.references()
    old_uses = change.before.references() if change.added_lines else []
    added = Counter(map(_what_is_used, uses)) - Counter(map(_what_is_used, old_uses))
    return {use for use in uses if _what_is_used(use) in added}


def _what_is_used(use: Reference) -> tuple[str, str]:
    return use.dotted, use.keyword


def _missing_in_proofs(package: Package, project: Project) -> dict[str, str]:
    """The names that a run found absent from this very version, each with its error. A record's age does not matter."""
    errors: dict[str, str] = {}
    for record in registry_of(project).covering(package):
        if not record.has_valid_receipt:
            continue
        for proven in record.packages:
            is_same_version = proven.version and package.version and same_version(proven.version, package.version)
            if proven.is_about(package) and is_same_version:
                errors.update(proven.missing)
    return errors
