"""A project's source files and their imports. A hook lists them only to confirm a finding."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from apiproof.git.command import git
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin
from apiproof.packages.python import stdlib
from apiproof.project.project import Project
from apiproof.project.root import main_checkout
from apiproof.source.code import SCRIPT_MARK, Code, language_by_name, may_be_code, read_code
from apiproof.source.imports import Import
from apiproof.source.reference import Reference
from apiproof.support import files, progress
from apiproof.support.cache import PerFile
from apiproof.support.errors import Undecided
from apiproof.support.folders import NEVER_SOURCE, is_python_environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    _Rows = list[tuple[Any, ...]]  # the values of imports or references, as the cache holds them

Skipped = Callable[[str, Undecided], None]  # hears of each file that cannot be read


class _CachedCode(Code):
    """A file's code as the cache has it: imports, references when they are asked for, and only a script's text."""

    language: str
    statements: Sequence[Import] = ()
    load_reference_rows: Callable[[], _Rows] = list

    def imports(self) -> list[Import]:
        return list(self.statements)

    def references(self) -> list[Reference]:
        return [Reference(*row) for row in self.load_reference_rows()]


def scan(project: Project, paths: Sequence[str], skipped: Skipped) -> Iterator[tuple[str, list[Origin]]]:
    """Each source file under the paths, else under `scan_dirs`, with where its imports come from."""
    for path, code in read_sources(
        project, progress.over_files(source_files(project, paths), "Reading files"), skipped
    ):
        yield path, environments_of(project).origins(path, code)


def read_sources(project: Project, sources: Iterable[str], skipped: Skipped) -> Iterator[tuple[str, Code]]:
    """Each of the files that imports anything. Only those that have changed since the last scan are read."""
    with PerFile("imports", project.root) as imports:
        for path in sources:
            try:
                language, parts, rows = imports.get(path, partial(_read_imports, path))
            except Undecided as error:
                skipped(project.relative(path), error)
                continue
            if statements := [Import(*row) for row in rows]:
                load_references = partial(_cached_references, project, path)
                yield (
                    path,
                    _CachedCode(
                        language=language, parts=parts, statements=statements, load_reference_rows=load_references
                    ),
                )


def references_cache(project: Project) -> PerFile:
    """References are read only when they are asked for, which is after a scan. Ask inside a `with` on this."""
    return project.part(_open_references_cache)


def _open_references_cache(project: Project) -> PerFile:
    return PerFile("references", project.root)


def _cached_references(project: Project, path: str) -> _Rows:
    return references_cache(project).get(path, partial(_read_references, path))


def _read_imports(path: str) -> tuple[str, tuple[str, ...], _Rows]:
    """The file's language, its text if it may be a script with dependencies of its own, and its imports."""
    code = read_code(path)
    if not code:
        return "", (), []
    parts = code.parts if SCRIPT_MARK in code.text else ()
    return code.language, parts, [statement.values() for statement in code.imports()]


def _read_references(path: str) -> _Rows:
    """Those to the standard library are left out: there are many, and nothing is asked about them."""
    code = read_code(path)
    if not code:
        return []
    return [reference.values() for reference in code.references() if not stdlib.is_always_standard(reference.module)]


def source_files(project: Project, paths: Sequence[str]) -> list[str]:
    """A file that is named is always read. In a folder, ignored and installed files are not."""
    sources: set[str] = set()
    for given in paths or scope(project):
        path = os.path.realpath(given)
        if os.path.isdir(path):
            sources.update(file for file in files_in(path) if is_source(project, file, path))
        elif os.path.exists(path):
            sources.add(path)
        elif os.path.lexists(given):
            raise Undecided(f"{given} is a link that leads nowhere")
        else:
            raise Undecided(f"{given} does not exist")
    return sorted(sources)


def scope(project: Project) -> list[str]:
    """The folders to scan when none is named."""
    folders = []
    for name in project.config.scan_dirs:
        folder = os.path.join(project.root, name)
        if not os.path.exists(folder):
            raise Undecided(f"learning_tests.scan_dirs names {name.rstrip('/')}, which does not exist")
        folders.append(os.path.realpath(folder))
    return folders or [project.root]


def is_source(project: Project, path: str, start: str) -> bool:
    """Whether a scan from `start` takes the file in."""
    if not may_be_code(path):
        return False
    return project.part(_SourceFolders).is_scanned(os.path.dirname(path), start) and not os.path.islink(path)


class _SourceFolders:
    """Judges each folder once, however many files and subfolders it has."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_never_source = cache(_is_never_source)
        self.is_scanned = cache(self._is_scanned)

    def _is_scanned(self, folder: str, start: str) -> bool:
        """`start` itself is not judged: whoever names an installed package wants it scanned."""
        any_file = f"{folder}/-"
        if self._project.is_own_code(start) and not self._project.is_own_code(any_file):
            return False
        below_start = list(files.upward(folder, start))[:-1]
        return not any(self._is_never_source(place) for place in below_start)


def _is_never_source(folder: str) -> bool:
    return os.path.basename(folder) in NEVER_SOURCE or is_python_environment(folder)


def files_in(folder: str) -> Iterable[str]:
    """The files that git does not ignore, with those of nested repositories."""
    listed = _listed_by_git(folder)
    if not listed:  # no git, or a folder that was asked for though git ignores it
        return _walk(folder)
    paths = []
    nested_paths: list[str] = []
    for path in listed:
        if not _is_nested_checkout(path):
            paths.append(path)
        elif main_checkout(path) == path:  # a worktree is the same code again
            nested_paths += files_in(path)
    return paths + nested_paths


def _is_nested_checkout(path: str) -> bool:
    """git lists one as if it were a file. This is asked of every file, so the quickest test comes first."""
    return os.access(f"{path}/.git", os.F_OK) and not language_by_name(path) and not os.path.islink(path)


def _listed_by_git(folder: str) -> list[str]:
    output = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard") or ""
    return [f"{folder}/{name}".rstrip("/") for name in output.split("\0") if name.strip("./")]


def _walk(start: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(start):
        subfolders[:] = [name for name in subfolders if not _is_never_source(f"{folder}/{name}")]
        for name in names:
            yield f"{folder}/{name}"
