"""The imports of many files, for commands. No hook walks a project."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from apiproof.project.git import git
from apiproof.project.package import Origin
from apiproof.project.project import Project
from apiproof.project.python.environment import is_environment
from apiproof.project.root import main_checkout
from apiproof.source.code import language_by_name, may_be_code, read_code
from apiproof.support import files
from apiproof.support.errors import Undecided

_NEVER_SOURCE = {"node_modules", "site-packages", "__pycache__", ".git", ".tox", ".nox", ".ipynb_checkpoints"}


def scan(project: Project, paths: Sequence[str], skipped: Callable[[str], None]) -> Iterator[tuple[str, list[Origin]]]:
    """Each source file under the paths, else under `scan_dirs`, with its imports. `skipped` hears of the rest."""
    for path in source_files(project, paths):
        try:
            code = read_code(path)
        except Undecided as error:
            skipped(f"{project.relative(path)} {error}")
            continue
        if code:
            yield path, project.origins(path, code)


def source_files(project: Project, paths: Sequence[str]) -> list[str]:
    """A file that is named is always read. In a folder, ignored and installed files are not."""
    found: set[str] = set()
    configured = [os.path.join(project.root, folder) for folder in project.config.scan_dirs]
    for given in paths or configured or [project.root]:
        path = os.path.realpath(given)
        if os.path.isdir(path):
            found.update(each for each in files_in(path) if may_be_code(each) and _is_source(project, each, path))
        elif os.path.exists(path):
            found.add(path)
        elif paths:
            raise Undecided(f"{given} does not exist")
        else:
            raise Undecided(f"learning_tests.scan_dirs names {project.relative(path)}, which does not exist")
    return sorted(found)


def _is_source(project: Project, path: str, start: str) -> bool:
    if os.path.islink(path) or (project.is_own_code(start) and not project.is_own_code(path)):
        return False
    folders = list(files.upward(os.path.dirname(path), start))[:-1]
    return not any(project.remember(_is_installed, folder) for folder in folders)


def _is_installed(folder: str) -> bool:
    return os.path.basename(folder) in _NEVER_SOURCE or is_environment(folder)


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
