"""The sources `call` and `import`: what reading says of each use, settled by what the packages themselves reply."""

from __future__ import annotations

from itertools import chain, pairwise
from multiprocessing.pool import ThreadPool

from apiproof.calls.problem import Problem
from apiproof.calls.python.patches import Patch
from apiproof.calls.verdict import Answer, Fault, FaultKind
from apiproof.impact.code import causes, strict_warnings
from apiproof.impact.code.optional_files import is_optional
from apiproof.impact.code.probing import State
from apiproof.impact.code.reach import files_in_reach
from apiproof.impact.code.reading import Reading, read
from apiproof.impact.code.uses import Replies, Use, ask_both, find_uses
from apiproof.impact.handlers import other_ways
from apiproof.impact.report import Finding, Note, Report, Source
from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.package import Package
from apiproof.source.reference import INSTANCE

_IS_OPTIONAL = "The project only imports this file behind a guard."
_IS_AN_ERROR = "The project's pytest settings make a warning an error."
_SETTLED_BY_ASKING = (FaultKind.NO_MODULE, FaultKind.NO_SUBPATH, FaultKind.NO_ATTRIBUTE, FaultKind.NO_KEYWORD)


def check_calls(sources: list[SourceFile], sides: Sides, timeout: float, report: Report) -> None:
    in_reach = files_in_reach(sources, sides)
    with ThreadPool(1) as pool:
        asking = pool.apply_async(_find_and_ask, (sources, in_reach, sides, timeout))
        new = read(sides.new, in_reach)
        old = read(sides.old, [source for source in in_reach if new[source].has_faults])
        uses_by_source, replies = asking.get()
    for source in sources:
        comparison = _FileComparison(source, sides, old.get(source, Reading()), new.get(source, Reading()), report)
        uses = [use for use in uses_by_source[source] if not _is_put_back(use, replies.get(use), sources)]
        comparison.add_uses(uses, replies)
        comparison.add_problems()
        if comparison.findings and is_optional(source, sources):
            for finding in comparison.findings:
                report.notes.append(Note(f"{finding.message} {_IS_OPTIONAL}", finding.file, finding.line))
        else:
            report.findings += comparison.findings
    report.checked.imports = len({use.question.module for use in replies if use.package.installed})


def _is_put_back(use: Use, replies: Replies | None, sources: list[SourceFile]) -> bool:
    """The new release lacks the name, and the project sets it itself, as `np.float = float` does."""
    if use.reference.loader or replies is None or replies.new.state is not State.MISSING:
        return False
    words = use.reference.dotted.split(".")
    patches = [Patch(words[0], {owner}, name) for owner, name in pairwise(words)]
    return any(patch.is_in(source.code.text.encode(errors="replace")) for patch in patches for source in sources)


def _find_and_ask(
    sources: list[SourceFile], in_reach: list[SourceFile], sides: Sides, timeout: float
) -> tuple[dict[SourceFile, list[Use]], dict[Use, Replies]]:
    uses_by_source = find_uses(sources, in_reach, sides)
    return uses_by_source, ask_both(list(chain.from_iterable(uses_by_source.values())), sides, timeout)


class _FileComparison:
    """Finds what differs for one file, each cause once a line. Notes, gaps and counts go straight to the report."""

    def __init__(self, source: SourceFile, sides: Sides, old: Reading, new: Reading, report: Report) -> None:
        self._source = source
        self._sides = sides
        self._old = old
        self._new = new
        self._report = report
        self.findings: list[Finding] = []
        self._told: set[tuple[int, str]] = set()  # lines, each with the last word of a name
        self._missing_names: set[str] = set()

    def add_uses(self, uses: list[Use], replies: dict[Use, Replies]) -> None:
        for use in sorted(uses, key=lambda use: (not use.is_import, use.reference.line)):
            if use.reference.is_guarded:
                self._add_guarded(use, uses, replies)
            else:
                self._count(use, replies.get(use))
                self._add_use(use, replies.get(use))

    def add_problems(self) -> None:
        if failure := self._new.failure or self._old.failure:
            self._report.gaps.append(failure)
            return
        before = {(problem.line, _last_word(problem.fault)) for problem in self._old.problems if _fails(problem.fault)}
        old_problems = {(problem.line, problem.fault.kind, _last_word(problem.fault)) for problem in self._old.problems}
        for problem in self._new.problems:
            word = _last_word(problem.fault)
            is_old = (problem.line, word) in before or (problem.line, problem.fault.kind, word) in old_problems
            if not is_old and not self._was_ignored_before(problem):
                self._add_fault(problem.line, problem.package, problem.fault)

    def _was_ignored_before(self, problem: Problem) -> bool:
        """An option that the old release's code did not read either, whatever its typings said."""
        if problem.fault.kind is not FaultKind.NO_OPTION:
            return False
        return not causes.old_release_mentions(_last_word(problem.fault), problem.package, self._source, self._sides)

    def _count(self, use: Use, replies: Replies | None) -> None:
        reference = use.reference
        if not self._sides.is_moved(use.package) or not (reference.is_checkable or INSTANCE in reference.names[:-1]):
            return
        checked = self._new.uses.get(reference)
        is_read = checked and checked.verdict.answer is not Answer.UNKNOWN
        is_asked = replies and (replies.new.state is State.PRESENT or replies.is_regression)
        self._report.checked.uses += 1
        if not is_read and not is_asked:
            self._report.checked.unknown_uses += 1

    def _add_use(self, use: Use, replies: Replies | None) -> None:
        fault = self._new_fault(use, replies)
        if fault and _fails(fault):
            if fault.is_caused_by(use.reference):
                self._add_fault(use.reference.line, use.package, fault)
        elif replies and replies.is_regression:
            self._add_regression(use, replies)
        elif fault:
            self._add_fault(use.reference.line, use.package, fault)
        elif replies:
            self._add_doubt(use, replies)

    def _new_fault(self, use: Use, replies: Replies | None) -> Fault | None:
        """What reading has against the use on the new side alone, unless asking shows otherwise."""
        new, old = self._new.uses.get(use.reference), self._old.uses.get(use.reference)
        fault = new.verdict.fault if new else None
        if fault is None or not use.package.installed:
            return None
        if old and old.verdict.fault and (_fails(old.verdict.fault) or not _fails(fault)):
            return None
        if replies and _fails(fault):
            is_there = replies.new.state is State.PRESENT and fault.kind in _SETTLED_BY_ASKING
            if is_there or replies.old.state is State.MISSING:
                return None
        return fault

    def _add_regression(self, use: Use, replies: Replies) -> None:
        reference = use.reference
        if replies.new.state is State.MISSING:
            fault = causes.fault_in_reply(reference, replies.new)
            is_told_elsewhere = bool(use.question.condition) or fault.name in self._missing_names
            if fault.is_caused_by(reference) or not is_told_elsewhere:
                self._add_fault(reference.line, use.package, fault)
        elif use.is_import and (reference.line, reference.module) not in self._told:
            self._told.add((reference.line, reference.module))
            cause = causes.import_failure(use, replies.new, self._sides)
            finding = Finding(self._source.name, reference.line, use.package.distribution, Source.IMPORT, cause)
            self.findings.append(finding)

    def _add_doubt(self, use: Use, replies: Replies) -> None:
        new, old, module = replies.new, replies.old, use.reference.module
        if new.warning and not old.warning and old.state is State.PRESENT:
            message = f"{use.reference.dotted} {new.warning}"
            self._add_deprecation(use.reference.line, use.package, message, is_given=True)
        if not use.is_import or not new.error or new.state is State.MISSING:
            return
        if old.state is State.PRESENT and new.state is State.STUCK:
            self._report.gaps.append(f"{module} could not be imported with the new versions: {new.error}")
        elif old.state is State.PRESENT:
            self._note(use.reference.line, f"{module} no longer loads by itself, though it may here: {new.error}")
        elif use.package.installed and self._sides.is_moved(use.package):
            self._note(use.reference.line, f"{module} loads on neither side, so it was only read: {new.error}")

    def _add_guarded(self, use: Use, uses: list[Use], replies: dict[Use, Replies]) -> None:
        if not use.is_import or use not in replies or not replies[use].is_regression:
            return
        line = use.reference.line
        fallbacks = other_ways(self._source.code, line, is_reached=bool(use.question.condition))
        failing_lines = {other.reference.line for other in uses if _fails_on_new_side(replies.get(other))}
        if fallbacks and all(failing_lines.intersection(fallback) for fallback in fallbacks):
            self._add_regression(use, replies[use])
        else:
            self._note(line, f"{use.reference.dotted} no longer imports, which this code allows for.")

    def _add_fault(self, line: int, package: Package, fault: Fault) -> None:
        if (line, _last_word(fault)) in self._told:
            return
        self._told.add((line, _last_word(fault)))
        if not _fails(fault):
            text = self._source.code.text.split("\n")[line - 1]
            is_called = bool(fault.advice) and f"{_last_word(fault)}(" in text
            self._add_deprecation(line, package, f"{fault.description}. {fault.advice}".strip(), is_given=is_called)
            return
        self._missing_names.add(fault.name)
        cause, advice = causes.reworded(fault, package)
        finding = Finding(self._source.name, line, package.distribution, Source.CALL, cause, advice)
        self.findings.append(finding)

    def _add_deprecation(self, line: int, package: Package, message: str, *, is_given: bool) -> None:
        """`is_given` says that running the line gives the warning. Naming a deprecated class gives none."""
        if is_given and strict_warnings.is_an_error(message, self._source, self._sides.project.root):
            finding = Finding(self._source.name, line, package.distribution, Source.CALL, message, _IS_AN_ERROR)
            self.findings.append(finding)
        else:
            self._note(line, message)

    def _note(self, line: int, message: str) -> None:
        self._report.notes.append(Note(message, self._source.name, line))


def _fails_on_new_side(replies: Replies | None) -> bool:
    return bool(replies and replies.new.state in (State.MISSING, State.BROKEN))


def _fails(fault: Fault) -> bool:
    return fault.kind is not FaultKind.DEPRECATED


def _last_word(fault: Fault) -> str:
    return fault.name.rpartition(".")[2]
