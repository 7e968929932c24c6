"""The packages that a project imports, and where."""

from __future__ import annotations

import os

from apiproof.packages.package import Package
from apiproof.packages.scan import Skipped, scan
from apiproof.project.project import Project
from apiproof.support.struct import Struct


class Usage(Struct):
    package: Package
    files: list[str]

    def folder(self, project: Project) -> str:
        return os.path.dirname(os.path.join(project.root, self.files[0]))


def usages(project: Project, skipped: Skipped) -> list[Usage]:
    """One for each package and version, since a monorepo may have several. Types and assets are left out."""
    found: dict[tuple[str, str | None], Usage] = {}
    for path, origins in scan(project, [], skipped):
        file = project.relative(path)
        for package in (origin.package for origin in origins if origin.package and origin.is_a_use):
            files = found.setdefault((package.key, package.version), Usage(package, [])).files
            if files[-1:] != [file]:
                files.append(file)
    return sorted(found.values(), key=lambda usage: (usage.package.distribution.lower(), usage.package.version or ""))
