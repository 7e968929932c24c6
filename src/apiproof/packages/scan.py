"""The imports of many files, for commands. No hook walks a project."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from apiproof.git.command import git
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin
from apiproof.packages.python import stdlib
from apiproof.project.project import Project
from apiproof.project.root import main_checkout
from apiproof.source.code import Code, language_by_name, may_be_code, read_code
from apiproof.source.imports import Import
from apiproof.source.reference import Reference
from apiproof.support import files
from apiproof.support.cache import PerFile
from apiproof.support.errors import Undecided
from apiproof.support.folders import is_python_environment

_NEVER_SOURCE = {"node_modules", "site-packages", "__pycache__", ".git", ".tox", ".nox", ".ipynb_checkpoints"}


Skipped = Callable[[str, Undecided], None]  # hears of each file that cannot be read


class _Scanned(Code):
    """A file's code as an earlier scan found it. It has no text."""

    def __init__(self, language: str, imports: list[Import], references: Callable[[], list[tuple[Any, ...]]]) -> None:
        super().__init__(language=language)
        vars(self).update(_imports=imports, _kept=references)

    def references(self) -> list[Reference]:
        return [Reference(*each) for each in vars(self)["_kept"]()]


def scan(project: Project, paths: Sequence[str], skipped: Skipped) -> Iterator[tuple[str, list[Origin]]]:
    """Each source file under the paths, else under `scan_dirs`, with where its imports come from."""
    return ((path, environments_of(project).origins(path, code)) for path, code in codes(project, paths, skipped))


def codes(project: Project, paths: Sequence[str], skipped: Skipped) -> Iterator[tuple[str, Code]]:
    """Only the files that have changed since the last scan are read."""
    with PerFile("imports", project.root) as kept, PerFile("references", project.root) as used:
        for path in source_files(project, paths):
            try:
                language, found = kept.get(path, partial(_read, path))
            except Undecided as error:
                skipped(project.relative(path), error)
                continue
            if found:
                yield (
                    path,
                    _Scanned(language, [Import(*it) for it in found], partial(used.get, path, partial(_uses, path))),
                )


def _read(path: str) -> tuple[str, list[tuple[Any, ...]]]:
    code = read_code(path)
    return (code.language, [each.values() for each in code.imports()]) if code else ("", [])


def _uses(path: str) -> list[tuple[Any, ...]]:
    """Of the standard library's names there are many, and nothing is asked about them."""
    code = read_code(path)
    return [it.values() for it in code.references() if it.module.partition(".")[0] not in stdlib.ALWAYS] if code else []


def source_files(project: Project, paths: Sequence[str]) -> list[str]:
    """A file that is named is always read. In a folder, ignored and installed files are not."""
    found: set[str] = set()
    for given in paths or scope(project):
        path = os.path.realpath(given)
        if os.path.isdir(path):
            found.update(each for each in files_in(path) if is_source(project, each, path))
        elif os.path.exists(path):
            found.add(path)
        else:
            raise Undecided(f"{given} {'is a link that leads nowhere' if os.path.lexists(given) else 'does not exist'}")
    return sorted(found)


def scope(project: Project) -> list[str]:
    for name in project.config.scan_dirs:
        if not os.path.exists(os.path.join(project.root, name)):
            raise Undecided(f"learning_tests.scan_dirs names {name.rstrip('/')}, which does not exist")
    return [os.path.realpath(os.path.join(project.root, name)) for name in project.config.scan_dirs] or [project.root]


def is_source(project: Project, path: str, start: str) -> bool:
    """Whether a scan from `start` takes the file in."""
    is_possible = may_be_code(path) and project.remember(_holds_source, project, os.path.dirname(path), start)
    return is_possible and not os.path.islink(path)


def _holds_source(project: Project, folder: str, start: str) -> bool:
    if project.is_own_code(start) and not project.is_own_code(f"{folder}/-"):
        return False
    return not any(project.remember(_is_installed, each) for each in list(files.upward(folder, start))[:-1])


def _is_installed(folder: str) -> bool:
    return os.path.basename(folder) in _NEVER_SOURCE or is_python_environment(folder)


def files_in(folder: str) -> Iterable[str]:
    tracked = _from_git(folder)
    if not tracked:  # no git, or a folder that was asked for though git ignores it
        return _walk(folder)
    folders = (path for path in tracked if not language_by_name(path) and not os.path.islink(path))
    nested = [path for path in folders if os.path.exists(f"{path}/.git")]
    others = (path for path in nested if main_checkout(path) == path)  # a worktree is the same code again
    return [*(path for path in tracked if path not in nested), *(path for each in others for path in files_in(each))]


def _from_git(folder: str) -> list[str]:
    names = (git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard") or "").split("\0")
    return [f"{folder}/{name}".rstrip("/") for name in names if name.strip("./")]


def _walk(start: str) -> Iterator[str]:
    for folder, folders, names in os.walk(start):
        folders[:] = [name for name in folders if not _is_installed(f"{folder}/{name}")]
        yield from (f"{folder}/{name}" for name in names)
