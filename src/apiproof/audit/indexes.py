"""Asks about many packages at once. Whatever goes wrong is an answer too: unknown, with its cause."""

from __future__ import annotations

import re
from collections.abc import Sequence

from apiproof.audit import index_node, index_python
from apiproof.audit.releases import Answer
from apiproof.audit.subjects import Subject
from apiproof.packages.python.environment import PythonEcosystem
from apiproof.project.project import Project
from apiproof.proofs.secrets import Secrets
from apiproof.source.code import NPM
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel

_AT_ONCE = 8


def ask(subjects: Sequence[Subject], project: Project, timeout: float) -> dict[Subject, Answer]:
    """Each package is asked about once for each folder."""
    questions = {(it.package.key, it.folder): it for it in subjects}
    folders = {it.folder for it in subjects if it.package.ecosystem != NPM}
    pips = {folder: _pip(project, folder, timeout) for folder in folders}

    def answer(subject: Subject) -> Answer:
        name, folder = subject.package.distribution, subject.folder
        try:
            if subject.package.ecosystem == NPM:
                found = index_node.ask(name, folder, timeout)
            elif isinstance(pip := pips[folder], Undecided):
                raise pip
            else:
                found = index_python.ask(name, *pip, folder, timeout)
        except Undecided as error:
            return Answer(note=without_credentials(str(error)))
        return found or Answer(note=f"no answer in {timeout:g} seconds (see --index-timeout)")

    answers = dict(zip(questions, in_parallel(answer, list(questions.values()), "Asking", _AT_ONCE), strict=True))
    return {it: answers[it.package.key, it.folder] for it in subjects}


def _pip(project: Project, folder: str, timeout: float) -> tuple[str, str] | Undecided:
    try:
        python = project.part(PythonEcosystem).environment(folder).interpreter()
        return python, index_python.fetch_pip(python, folder, timeout)
    except Undecided as error:
        return error


def without_credentials(complaint: str) -> str:
    """An installer's words, with each address cut to its host: some mirrors put a token in the path."""
    hosts = re.sub(r"\b[a-z+]+://(?:[^\s/]*@)?([^\s/?#]*)\S*", r"\1", complaint)
    return Secrets().redact(re.sub(r"(?<=url: )/\S+", "…", hosts))
