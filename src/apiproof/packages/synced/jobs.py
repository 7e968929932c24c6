"""Which environments `apiproof sync` builds for the paths that it is given."""

from __future__ import annotations

import os

from apiproof.packages.node.installers import lock_in
from apiproof.packages.node.manifests import declared_in, member_folders
from apiproof.packages.node.node_modules import installed_in, read_manifest
from apiproof.packages.python import dependencies
from apiproof.packages.python.environment import PythonEcosystem
from apiproof.packages.python.scripts import script_in
from apiproof.packages.python.workspace import SAMPLES
from apiproof.packages.scan import files_in
from apiproof.packages.synced.node import NodeJob
from apiproof.packages.synced.python import LOCK_FILES, PythonJob, ScriptJob
from apiproof.project.project import Project
from apiproof.source.code import SCRIPT_MARK
from apiproof.support import files
from apiproof.support.errors import Undecided

AnyJob = NodeJob | PythonJob | ScriptJob
_HEADER_LIMIT = 20_000  # bytes at the start of a file
_MANIFEST_WORDS = ("package.json", "pyproject.toml", "setup.", "pipfile", "requirements", ".lock", "pylock.toml")


def for_path(project: Project, path: str) -> list[AnyJob]:
    """A script's own; or those of a folder and of all below it, but for examples and tests' fixtures."""
    if not os.path.exists(path):
        raise Undecided(f"{project.relative(path)} does not exist")
    if os.path.isfile(path) and _has_header(path):
        return [ScriptJob(project, path)]
    if os.path.isfile(path):
        return _for_folders(project, os.path.dirname(path), [])
    folders = set()
    scripts = []
    for file in files_in(path):
        folder, name = os.path.split(file)
        if SAMPLES.isdisjoint(folder.removeprefix(path).split("/")) and project.is_own_code(file):
            if name.endswith(".py") and _has_header(file):
                scripts.append(file)
            elif any(word in file.removeprefix(path).lower() for word in _MANIFEST_WORDS):
                folders.add(folder.removesuffix("/requirements"))
    below = sorted(folder for folder in folders if folder != path and files.is_within(folder, path))
    return [*_for_folders(project, path, below), *(ScriptJob(project, script) for script in sorted(scripts))]


def own_environment(project: Project, job: AnyJob) -> str | None:
    """The environment that the project has installed itself, which wins over a synced one."""
    if isinstance(job, NodeJob):
        return installed_in(project, job.subject)
    choice = project.part(PythonEcosystem).environment(job.subject).choice
    return None if choice.synced or choice.yields_to_sync else choice.prefix


def _for_folders(project: Project, folder: str, below: list[str]) -> list[AnyJob]:
    """A workspace's member is installed with its workspace."""
    jobs: list[AnyJob] = []
    above = project.folders_above(folder)
    for make, is_home in ((PythonJob, _is_python_home), (NodeJob, _is_node_home)):
        candidates = [make(project, place) for place in [*above, *below] if is_home(place)]
        members = {member for job in candidates for member in job.members}
        homes = [job for job in candidates if job.subject not in members]
        jobs += [job for job in homes if job.subject in above][:1]
        jobs += [job for job in homes if job.subject in below]
    return jobs


def _is_python_home(folder: str) -> bool:
    return any(os.path.isfile(f"{folder}/{name}") for name in LOCK_FILES) or bool(dependencies.declared_in(folder, ""))


def _is_node_home(folder: str) -> bool:
    if not os.path.isfile(f"{folder}/package.json"):
        return False
    return bool(lock_in(folder) or declared_in(folder) or member_folders(folder) or not read_manifest(folder))


def _has_header(path: str) -> bool:
    return SCRIPT_MARK in files.head(path, _HEADER_LIMIT) and script_in(path, files.peek(path)) is not None
