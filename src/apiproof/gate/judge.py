"""Judges one change: what it adds that is not proven, not there or against a rule."""

from __future__ import annotations

from functools import cached_property

from apiproof.gate.finding import NO_CALLS, Finding, Gap
from apiproof.gate.waivers import is_skipped, needs_proof
from apiproof.gate.wording import lack_of_proof
from apiproof.lessons import store
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package, canonical
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for
from apiproof.source.change import Change
from apiproof.source.code import PYPI, Code
from apiproof.source.uses import touched
from apiproof.support.budget import Budget
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from apiproof.gate.calls import ProjectCalls
    from apiproof.gate.rules import LessonMatch
    from apiproof.registry.record import Claim
    from apiproof.registry.state import State

ImportsByPackage = dict[Package, list[Origin]]


class Doubt(Struct):
    """A false or changed claim that lists names."""

    claim: Claim
    state: State  # of its record


class Judgement(Struct):
    findings: list[Finding]
    recorded: list[Evidence]  # about the packages with records that the change imports or uses
    lesson_matches: list[LessonMatch]
    deprecations: Sequence[Finding] = ()
    gaps: Sequence[Gap] = ()
    doubts: Sequence[Doubt] = ()  # about the packages that the file imports
    absent: Sequence[Package] = ()  # imported, and not installed, though no finding says so


def judge(change: Change, project: Project, budget: Budget, *, deprecations: bool = False) -> Judgement:
    """This may start a type checker, which `finish` stops."""
    start([change], project, budget, deprecations=deprecations)
    packages = packages_in(change.path, change.after, project, budget)
    findings = _unproven_imports(change, packages, project, budget)
    recorded = _recorded_and_used(change, packages, project)

    lesson_matches = []
    broken_rules = []
    if project.part(_Lookups).has_lessons:
        from apiproof.gate import rules

        lesson_matches = rules.match_change(change, project)
        broken_rules = rules.findings(lesson_matches, change.path)

    call_report = NO_CALLS
    if _has_calls_to_check(change, project):  # this waits for the checker, so it comes after the other work
        call_report = _calls_of(project).report(change, packages, budget, deprecations=deprecations)

    findings += [*call_report.findings, *broken_rules]
    doubts = _doubts(change, packages, project)
    absent = _absent_packages(packages, findings, project)
    return Judgement(findings, recorded, lesson_matches, call_report.deprecations, call_report.gaps, doubts, absent)


def start(changes: list[Change], project: Project, budget: Budget, *, deprecations: bool = False) -> None:
    """Set the type checkers to work on changes that are about to be judged. Many at once is faster than one by one."""
    changes = [change for change in changes if _has_calls_to_check(change, project)]
    if changes:
        _calls_of(project).start(changes, budget, deprecations=deprecations)


def start_on_whole_project(changes: list[Change], all_sources: list[str], project: Project, deprecations: bool) -> None:
    """The same for every file of the project, whose results are cached."""
    changes = [change for change in changes if _has_calls_to_check(change, project)]
    if changes:
        _calls_of(project).start_on_whole_files(changes, all_sources, deprecations=deprecations)


def finish(project: Project) -> None:
    """Stop the type checkers. They would also stop by themselves when this process ends."""
    if calls := project.part(_Lookups).calls:
        calls.close()


def _has_calls_to_check(change: Change, project: Project) -> bool:
    """A file that imports nothing cannot reach a package. One that imports only the project's own modules can."""
    return project.config.check_names and bool(change.after.imports())


def _calls_of(project: Project) -> ProjectCalls:
    from apiproof.gate.calls import ProjectCalls

    lookups = project.part(_Lookups)
    lookups.calls = lookups.calls or ProjectCalls(project)
    return lookups.calls


def packages_in(path: str, code: Code, project: Project, budget: Budget) -> ImportsByPackage:
    """The third-party packages that are not skipped. One that is imported by two names is listed by the first."""
    package_by_key: dict[str, Package] = {}
    imports: ImportsByPackage = {}
    for origin in environments_of(project).origins(path, code, budget):
        if origin.package and not is_skipped(origin.package, project.config):
            package = package_by_key.setdefault(origin.package.key, origin.package)
            imports.setdefault(package, []).append(origin)
    return imports


def adds_a_package(change: Change, project: Project, budget: Budget) -> bool:
    """Whether there is anything to judge. This can be answered when the records cannot be read."""
    old_imports = _OldImports(change, project, budget)
    packages = packages_in(change.path, change.after, project, budget)
    return any(_added_import(origins, old_imports) for origins in packages.values())


def recorded_in(path: str, code: Code, project: Project, budget: Budget) -> list[Evidence]:
    """The evidence about each package that the file imports and that has records."""
    recorded = []
    for package in packages_in(path, code, project, budget):
        evidence = evidence_for(package, project, environments_of(project).scope_of(path, code))
        if evidence.records:
            recorded.append(evidence)
    return recorded


def _unproven_imports(change: Change, packages: ImportsByPackage, project: Project, budget: Budget) -> list[Finding]:
    lookups = project.part(_Lookups)
    folder = _scope_of(change, project)
    old_imports = _OldImports(change, project, budget)
    findings = []
    for package, origins in packages.items():
        evidence = lookups.evidence(package, folder)
        if needs_proof(evidence, project.config) and (added := _added_import(origins, old_imports)):
            finding = Finding(
                path=change.path,
                line=added.statement.line,
                code=evidence.state.name,
                package=package,
                message=lack_of_proof(evidence),
                evidence=evidence,
                install_advice=lookups.install_advice(package, folder),
            )
            findings.append(finding)
    return findings


def _recorded_and_used(change: Change, packages: ImportsByPackage, project: Project) -> list[Evidence]:
    recorded = []
    for package, origins in packages.items():
        evidence = project.part(_Lookups).evidence(package, _scope_of(change, project))
        if evidence.records and touched(change, [origin.statement for origin in origins]):
            recorded.append(evidence)
    return recorded


def _absent_packages(packages: ImportsByPackage, findings: list[Finding], project: Project) -> list[Package]:
    if not project.config.check_names:
        return []
    flagged = {finding.package for finding in findings}
    return [package for package in packages if not package.installed and package not in flagged]


def _doubts(change: Change, packages: ImportsByPackage, project: Project) -> list[Doubt]:
    doubts = []
    for package in packages:
        for record, state in project.part(_Lookups).evidence(package, _scope_of(change, project)).records:
            doubts += [Doubt(claim, state) for claim in record.assertions if claim.names and claim.is_in_doubt]
    return doubts


def _scope_of(change: Change, project: Project) -> str:
    return environments_of(project).scope_of(change.path, change.after)


def _added_import(origins: list[Origin], old_imports: _OldImports) -> Origin | None:
    """The first import of one package's code, unless the file already had one."""
    for origin in origins:
        if origin.package and origin.is_a_use:
            return None if old_imports.include(origin.package) else origin
    return None


class _OldImports:
    """The packages whose code a file imported before a change. The old text is parsed only if it has to be."""

    def __init__(self, change: Change, project: Project, budget: Budget) -> None:
        self._path = change.path
        self._code = change.before
        self._environments = environments_of(project)
        self._budget = budget

    def include(self, package: Package) -> bool:
        # In JavaScript an alias can import a package without naming it, so the shortcut is for Python alone.
        if package.ecosystem == PYPI and not self._may_mention(package):
            return False
        return package.key in self._package_keys

    def _may_mention(self, package: Package) -> bool:
        if not any(self._code.parts):
            return False
        text = self._code.text.lower()
        if not text.isascii():  # Python normalises names, so one can be spelt with other characters
            return True
        environment = self._environments.of_file(self._path, self._code)
        for name in [*package.names, *environment.import_names(package)]:
            first_word, _, _ = canonical(name).partition("-")
            if first_word in text:
                return True
        return False

    @cached_property
    def _package_keys(self) -> set[str]:
        origins = self._environments.origins(self._path, self._code, self._budget)
        return {origin.package.key for origin in origins if origin.package and origin.is_a_use}


class _Lookups:
    """Answers that are the same for many files, kept so that a scan of a whole project works each out once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.calls: ProjectCalls | None = None
        self._evidence: dict[tuple[Package, str], Evidence] = {}
        self._install_advice: dict[tuple[Package, str], str] = {}

    @cached_property
    def has_lessons(self) -> bool:
        if not store.is_used(self._project):
            return False
        from apiproof.lessons.revisions import in_force

        return bool(in_force(self._project))

    def evidence(self, package: Package, folder: str) -> Evidence:
        evidence = self._evidence.get((package, folder))
        if evidence is None:
            evidence = self._evidence[package, folder] = evidence_for(package, self._project, folder)
        return evidence

    def install_advice(self, package: Package, folder: str) -> str:
        if package.installed:
            return ""
        if (package, folder) not in self._install_advice:
            from apiproof.gate.install_advice import install_advice

            environment = environments_of(self._project).at(package.ecosystem, folder)
            self._install_advice[package, folder] = install_advice(package, environment)
        return self._install_advice[package, folder]
