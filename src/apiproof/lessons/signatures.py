"""Asks git whether the commit that approved a lesson is signed by someone whom this machine trusts."""

from __future__ import annotations

import os
import time

from apiproof.lessons.lesson import Lesson
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.cache import Inputs, cached

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.git.command import Repository

_SECONDS = 5
_DEFAULT_PROGRAMS = {"gpg.openpgp.program": "gpg", "gpg.x509.program": "gpgsm", "gpg.ssh.program": "ssh-keygen"}
_USERS_OWN_SCOPES = ("system", "global")
_FILES_OF_TRUST = ("gpg.ssh.allowedSignersFile", "gpg.ssh.revocationFile")
_FILES_OF_GNUPG = ("pubring.kbx", "pubring.gpg", "trustdb.gpg", "public-keys.d/pubring.db")


def why_unsigned(lesson: Lesson, project: Project) -> str | None:
    """None if git verifies the last commit of the lesson's approved file, and the file is as it was committed."""
    path = f"{project.root}/{lesson.approved_file}"
    today = time.strftime("%F")  # a key may expire with no change to any file

    def compute(inputs: Inputs) -> str | None:
        reason = _ask_git(path, project, inputs)
        if reason:
            inputs.lasting = False  # the cause may be a busy machine, or a program that is missing
        return reason

    return cached("signature", f"{path}\0{today}", compute)


def _ask_git(path: str, project: Project, inputs: Inputs) -> str | None:
    from apiproof.git.command import Repository

    repository = Repository(project.top, Budget(_SECONDS))
    text = inputs.text(path)
    _watch_history_and_keys(repository, inputs)
    name = os.path.relpath(path, project.top)
    commits = repository.output("--no-replace-objects", "rev-list", "-1", "--parents", "HEAD", "--", name).split()
    if not commits:
        return "git finds no commit of its file"
    commit, *parents = commits
    if not parents and repository.output("rev-parse", "--is-shallow-repository").strip() != "false":
        return "this shallow clone lacks the commit that approved it"
    committed = repository.blobs([f"{commit}:{name}"]).get(f"{commit}:{name}", b"")
    if files.plain(files.Saved(committed).text) != text:
        return "its file has changed since it was committed"
    if repository.git(*_trusted_programs(repository), "--no-replace-objects", "verify-commit", commit) is None:
        return f"git does not verify the signature of commit {commit[:12]}"
    return None


def _watch_history_and_keys(repository: Repository, inputs: Inputs) -> None:
    branch = repository.output("symbolic-ref", "--quiet", "HEAD").strip() or "HEAD"
    arguments = []
    for name in ("HEAD", branch, "packed-refs", "reftable", "config"):
        arguments += ["--git-path", name]
    paths = repository.output("rev-parse", *arguments).splitlines()
    origins = repository.output("config", "--list", "--name-only", "--show-origin", "-z").split("\0")
    paths += [origin.removeprefix("file:") for origin in origins if origin.startswith("file:")]
    for key in _FILES_OF_TRUST:
        paths += repository.output("config", "--type=path", key).splitlines()
    gnupg = os.environ.get("GNUPGHOME") or os.path.expanduser("~/.gnupg")
    paths += [f"{gnupg}/{name}" for name in _FILES_OF_GNUPG]
    for path in paths:
        inputs.watch(os.path.join(repository.top, path))


def _trusted_programs(repository: Repository) -> list[str]:
    """Options that put the user's own programs, or git's defaults, in place of any that the repository names."""
    from apiproof.support import process

    programs = dict(_DEFAULT_PROGRAMS)
    listing = repository.output("config", "--show-scope", "-z", "--get-regexp", r"^gpg\.(.*\.)?program$").split("\0")
    for scope, setting in zip(listing[::2], listing[1::2], strict=False):
        if scope in _USERS_OWN_SCOPES:
            key, _, program = setting.partition("\n")
            programs[key.replace("gpg.program", "gpg.openpgp.program")] = os.path.expanduser(program)
    options = []
    for key, program in programs.items():
        options += ["-c", f"{key}={process.find(program) or os.devnull}"]
    return options
