"""What a lesson's pattern would flag in the project's code as it is today."""

from __future__ import annotations

from dataclasses import dataclass, field

from apiproof.lessons import patterns
from apiproof.lessons.lesson import Lesson
from apiproof.packages import scan
from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.code import Code, read_code
from apiproof.support.budget import UNLIMITED, Budget
from apiproof.support.errors import Undecided
from apiproof.support.text import count, one_line


@dataclass(frozen=True)
class FlaggedLine:
    file: str
    line: int
    code: str


@dataclass
class Reach:
    inside: list[FlaggedLine] = field(default_factory=list)
    outside: list[FlaggedLine] = field(default_factory=list)  # of its paths or versions, so the rule leaves them alone
    unread: list[str] = field(default_factory=list)  # files that are too large or broken, or that time ran out for

    @property
    def summary(self) -> str:
        summary = f"it flags {count(len(self.inside), 'line')} in its scope, and {len(self.outside)} outside it"
        if self.unread:
            summary += f"; {count(len(self.unread), 'file')} could not be read"
        return summary


def reach_of(lesson: Lesson, project: Project, budget: Budget = UNLIMITED) -> Reach | None:
    """None if the lesson has no pattern about code."""
    if not lesson.has_pattern or "prefix" in lesson.check:
        return None
    reach = Reach()
    paths = scan.source_files(project, [project.root])
    for path, code in scan.read_sources(project, paths, lambda name, cause: reach.unread.append(name)):
        if not budget.remaining():
            reach.unread += map(project.relative, paths[paths.index(path) :])
            break
        try:
            _add_file(reach, lesson, path, code, project)
        except Undecided:
            reach.unread.append(project.relative(path))
    return reach


def _add_file(reach: Reach, lesson: Lesson, path: str, imports: Code, project: Project) -> None:
    owner = project.of(path)  # a nested project has lessons of its own
    imported = [origin.package for origin in environments_of(owner).origins(path, imports) if origin.package]
    packages = [package for package in imported if any(map(package.is_called, lesson.packages))]
    code = read_code(path) if packages else None
    if code is None:
        return
    file = project.relative(path)
    is_covered = any(patterns.covers(lesson, package) for package in packages)
    is_inside = owner is project and is_covered and patterns.covers_path(lesson, file)
    flagged = reach.inside if is_inside else reach.outside
    lines = code.text.split("\n")
    breaches = patterns.in_code(lesson.check, code, {package.name for package in packages})
    for number in sorted({breach.line for breach in breaches}):
        flagged.append(FlaggedLine(file, number, one_line(lines[number - 1], limit=160)))
