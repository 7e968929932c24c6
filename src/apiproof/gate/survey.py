"""A hook's look at the calls in a whole project: as far as its time goes, and first where it matters most."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import closing

from apiproof.gate.calls import SECONDS_KEPT_BACK, ProjectCalls
from apiproof.gate.finding import CallReport
from apiproof.gate.judge import ImportsByPackage, packages_in
from apiproof.packages import scan
from apiproof.project.project import Project
from apiproof.source.change import Change
from apiproof.source.code import Code
from apiproof.support.budget import UNLIMITED, Budget
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

_FILES_AT_ONCE = 20  # given to a checker, so that the clock is looked at between them


class Source(Struct):
    change: Change  # the whole file, as if it were new
    packages: ImportsByPackage

    def imports_any(self, package_keys: Collection[str]) -> bool:
        return any(package.key in package_keys for package in self.packages)


class Survey:
    """What it has found stays when the time runs out. A file that is in neither table of reports was not reached."""

    def __init__(self, project: Project, ecosystems: Collection[str], budget: Budget) -> None:
        self.sources: list[Source] = []
        self.has_all_sources = False
        self.by_reading: dict[str, CallReport] = {}  # by path
        self.in_full: dict[str, CallReport] = {}  # by reading, and by a type checker
        self._project = project
        self._ecosystems = ecosystems
        self._budget = budget

    @property
    def imported_keys(self) -> set[str]:
        keys: set[str] = set()
        for source in self.sources:
            keys.update(package.key for package in source.packages if package.installed)
        return keys

    def find_sources(self) -> None:
        paths = scan.source_files(self._project, [])
        for path, code in scan.read_sources(self._project, paths, lambda name, cause: None):
            if not self._has_time():
                return
            if code.ecosystem in self._ecosystems and self._project.of(path).top == self._project.top:
                self._add_source(path, code)
        self.has_all_sources = True

    def check(self, first_package_keys: Collection[str], *, with_checker: bool, patience: Budget = UNLIMITED) -> None:
        """The files that import one of these packages come first. The checker gets others while `patience` lasts."""
        first = [source for source in self.sources if source.imports_any(first_package_keys)]
        others = [source for source in self.sources if not source.imports_any(first_package_keys)]
        with closing(ProjectCalls(self._project)) as calls:
            for sources, limit in ((first, UNLIMITED), (others, patience)):
                self._read(sources, calls)
                if with_checker:
                    self._run_checker(sources, calls, limit)

    def _add_source(self, path: str, code: Code) -> None:
        try:
            packages = packages_in(path, code, self._project, self._budget)
        except Undecided:  # it has more imports than any hook reads
            return
        self.sources.append(Source(Change(path, Code(code.language), code, rewrites=True), packages))

    def _read(self, sources: list[Source], calls: ProjectCalls) -> None:
        for source in sources:
            if not self._has_time():
                return
            report = calls.report_by_reading(source.change, source.packages, self._budget)
            if not report.gaps:
                self.by_reading[source.change.path] = report

    def _run_checker(self, sources: list[Source], calls: ProjectCalls, limit: Budget) -> None:
        for start in range(0, len(sources), _FILES_AT_ONCE):
            if not self._has_time() or not limit.remaining():
                return
            batch = sources[start : start + _FILES_AT_ONCE]
            calls.start([source.change for source in batch], self._budget, deprecations=False)
            for source in batch:
                report = calls.report(source.change, source.packages, self._budget, deprecations=False)
                if not report.gaps:
                    self.in_full[source.change.path] = report

    def _has_time(self) -> bool:
        return self._budget.allows(SECONDS_KEPT_BACK)
