"""The packages that a project imports, and where."""

from __future__ import annotations

import os
from dataclasses import dataclass

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.packages.scan import Skipped, scan
from apiproof.project.project import Project


@dataclass(frozen=True)
class Usage:
    package: Package
    files: list[str]  # relative to the project's root

    def folder(self, project: Project) -> str:
        """A folder whose code gets this version of the package, or a script that does."""
        path = os.path.join(project.root, self.files[0])
        return environments_of(project).at(self.package.ecosystem, path).scope


def usages(project: Project, skipped: Skipped) -> list[Usage]:
    """One for each package and version, since a monorepo may have several. Types and assets are left out."""
    by_release: dict[tuple[str, str | None], Usage] = {}
    for path, origins in scan(project, [], skipped):
        file = project.relative(path)
        for origin in origins:
            package = origin.package
            if not package or not origin.is_a_use:
                continue
            usage = by_release.setdefault((package.key, package.version), Usage(package, []))
            if not usage.files or usage.files[-1] != file:
                usage.files.append(file)
    return sorted(by_release.values(), key=_name_and_version)


def _name_and_version(usage: Usage) -> tuple[str, str]:
    return usage.package.distribution.lower(), usage.package.version or ""
