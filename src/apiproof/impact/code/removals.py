"""Imports of packages that the manifests no longer bring. An overlay cannot take a package away, so these are read."""

from __future__ import annotations

from collections.abc import Collection

from apiproof.impact.report import Finding, Move, Report, Source
from apiproof.impact.sources import SourceFile
from apiproof.packages.environments import environments_of
from apiproof.packages.package import required_imports
from apiproof.project.project import Project


def check_removals(package_keys: Collection[str], sources: list[SourceFile], project: Project, report: Report) -> None:
    for source in sources:
        origins = environments_of(project).origins(source.path, source.code)
        of_removed = [origin for origin in origins if origin.package and origin.package.key in package_keys]
        for origin in required_imports(of_removed, source.code):
            package = origin.package
            assert package
            cause = f"{package.distribution} is no longer among the project's dependencies"
            advice = "Declare it again, or do without it."
            line = origin.statement.line
            report.findings.append(Finding(source.name, line, package.distribution, Source.IMPORT, cause, advice))
            move = Move(package.distribution, package.ecosystem, package.version, None)
            if move not in report.moves:
                report.moves.append(move)
