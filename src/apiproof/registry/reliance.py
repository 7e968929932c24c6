"""The lines of a project that rely on a claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from apiproof.packages.environments import environments_of
from apiproof.packages.name_uses import NameFinder
from apiproof.packages.scan import source_files
from apiproof.project.project import Project
from apiproof.registry.record import Claim, Covered, Record
from apiproof.registry.state import present_versions
from apiproof.registry.subjects import subjects
from apiproof.source.code import Code, read_code
from apiproof.support.errors import Undecided


@dataclass(frozen=True, order=True)
class Place:
    file: str  # from the project's root
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def places_relying_on(runs: Sequence[Claim], record: Record, project: Project) -> list[Place]:
    """The lines that use what the claim is about, in code that gets the record's copy of its packages.

    `runs` are results of one claim.
    """
    names = subjects(runs)
    if not names:
        return []
    sources = project.part(_Sources)
    present = present_versions(record, project)
    places = []
    for path, code in sources.files:
        if any(covered.ecosystem in (None, code.ecosystem) for covered in record.covers):
            lines = sources.finder.lines_using(names, path, code)
            if lines and not _gets_another_copy(path, code, present, project):
                places += [Place(project.relative(path), line) for line in lines]
    return places


def _gets_another_copy(path: str, code: Code, present: dict[Covered, list[str]], project: Project) -> bool:
    environment = environments_of(project).of_file(path, code)
    for covered, versions in present.items():
        version = environment.package(covered.name).version
        if version and versions and version not in versions:
            return True
    return False


class _Sources:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.finder = NameFinder(project)

    @cached_property
    def files(self) -> list[tuple[str, Code]]:
        return list(readable(source_files(self._project, [])))


def readable(paths: Sequence[str]) -> Iterator[tuple[str, Code]]:
    """A scan of the project's imports is what names a file that cannot be read."""
    for path in paths:
        try:
            code = read_code(path)
        except Undecided:
            continue
        if code:
            yield path, code
