"""The project's source files, read once for all trials."""

from __future__ import annotations

import os
from dataclasses import dataclass

from apiproof.impact.handlers import without_false_guards
from apiproof.packages import scan
from apiproof.packages.environments import environments_of
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.source.code import Code, read_code
from apiproof.support.errors import Undecided


@dataclass(frozen=True, eq=False)
class SourceFile:
    path: str
    name: str  # from the project's root
    code: Code
    installed: Environment

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)


def read_sources(project: Project, skipped: scan.Skipped) -> list[SourceFile]:
    """Those that import anything. A repository inside the project is not its code."""
    sources = []
    for path in scan.source_files(project, []):
        if project.of(path).top != project.top:
            continue
        try:
            code = read_code(path)
        except Undecided as error:
            skipped(project.relative(path), error)
            continue
        if code and code.imports():
            installed = environments_of(project).of_file(path, code)
            sources.append(SourceFile(path, project.relative(path), without_false_guards(code), installed))
    return sources
