"""How an export refers to a lesson's committed script, in place of holding it."""

from __future__ import annotations

import hashlib
import os
import re

from apiproof.git.command import HOOKS_TIMEOUT, Repository
from apiproof.lessons import assessment, checking
from apiproof.lessons.lesson import Lesson
from apiproof.project.project import Project
from apiproof.source.code import language_by_name
from apiproof.source.shell import commands as shell
from apiproof.support import files
from apiproof.support.budget import UNLIMITED, Budget

_HOST_AND_PATH = r"(?:(?:https?|ssh|git)://(?:[^/]*@)?([\w.-]+)(?::\d+)?/|(?:[\w.-]+@)?([\w.-]+):(?!//))([\w./~-]+)"


def reference_to(lesson: Lesson, project: Project) -> dict[str, str] | None:
    """None unless the script is committed as it is now."""
    repository = Repository(project.top, UNLIMITED)
    commit = repository.commit("HEAD")
    if commit is None:
        return None
    if "proof" in lesson.check:
        # A proof's text is copied into its lesson, so the approved file holds it if no file of its own does.
        path = _file_with_proof(lesson, repository) or f"{project.root}/{lesson.approved_file}"
        runtime = "pytest" if lesson.check["suffix"] == ".py" else "node:test"
    else:
        path = _script_of_command(lesson, project)
        program, _ = shell.program(checking.command_words(lesson))
        runtime = language_by_name(program) or program  # the program of `python check.py` is check.py
    name = os.path.relpath(path, project.top)
    content = _committed(repository, commit, name)
    if content is None or files.plain(files.Saved(content).text) != files.peek(path):
        return None
    place = {"repository": _public_name(repository), "commit": commit, "path": name}
    return {**place, "digest": _digest(content), "runtime": runtime}


def matches(reference: dict[str, str], project: Project) -> bool | None:
    """Whether the script has that digest. None if this repository does not have the commit."""
    repository = Repository(project.top, Budget(HOOKS_TIMEOUT))  # on a limited budget, git fetches nothing
    if repository.commit(reference["commit"]) is None:
        return None
    content = _committed(repository, reference["commit"], reference["path"])
    return content is not None and _digest(content) == reference["digest"]


def _script_of_command(lesson: Lesson, project: Project) -> str:
    """The first file of code that the command names, else any other. If it names none, a path that is no file."""
    names = sorted(checking.files_named(lesson, project), key=lambda name: not language_by_name(name))
    return os.path.join(project.root, *names[:1])


def _file_with_proof(lesson: Lesson, repository: Repository) -> str | None:
    for name in repository.output("ls-files", "-z").split("\0"):
        path = f"{repository.top}/{name}"
        if name.endswith(lesson.check["suffix"]) and files.peek(path) == lesson.check["proof"]:
            return path
    return None


def _committed(repository: Repository, commit: str, name: str) -> bytes | None:
    return repository.blobs([f"{commit}:{name}"]).get(f"{commit}:{name}")


def _digest(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _public_name(repository: Repository) -> str:
    """The host and path of `origin`, with no credentials. If that is private or absent, the checkout's folder."""
    if url := re.match(_HOST_AND_PATH, repository.output("config", "remote.origin.url").strip()):
        name = f"{url[1] or url[2]}/{url[3].removesuffix('.git')}"
        if not assessment.sensitive_details(name):
            return name
    return os.path.basename(repository.top)
