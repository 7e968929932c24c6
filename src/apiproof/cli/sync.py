from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.output import error, note
from apiproof.packages.synced import jobs, store
from apiproof.project.project import Project
from apiproof.source.code import NPM
from apiproof.support import sandbox
from apiproof.support.errors import Undecided
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a folder or a script; by default, this folder")


def run(options: Namespace) -> int:
    project = Project.checked()
    by_subject = {}
    for given in options.paths or ["."]:
        path = os.path.realpath(given)
        owner = project.of(os.path.join(path, "") if os.path.isdir(path) else path)
        for job in jobs.for_path(owner, path):
            by_subject[job.ecosystem, job.subject] = owner, job
    if not by_subject:
        raise Undecided(
            "nothing to sync: there is no lock file, no list of dependencies and no script with a header."
            " The files of conda and pixi do not count, so install those environments with their own tool"
        )
    store.sweep()
    results = [_sync(owner, job, _label(project, job)) for owner, job in by_subject.values()]
    return 0 if all(results) else 2


def _label(project: Project, job: jobs.AnyJob) -> str:
    language = "JavaScript" if job.ecosystem == NPM else "Python"
    if job.subject == project.root:
        return language
    place = one_line(project.relative(job.subject))
    return f"{language} in {place}" if os.path.isdir(job.subject) else place


def _sync(project: Project, job: jobs.AnyJob, label: str) -> bool:
    """Returns whether all went well."""
    if own := jobs.own_environment(project, job):
        print(f"{label}: nothing to sync, since {one_line(own.removeprefix(f'{project.root}/'))} is used.")
        return True
    try:
        outcome = store.sync(job)
    except Undecided as cause:
        error(sandbox.with_network_advice(f"{label} could not be synced: {cause}"))
        return False
    if outcome.is_new:
        print(f"{label}: installed {count(outcome.count, 'package')} from {outcome.origin}.", flush=True)
    else:
        print(f"{label}: up to date.", flush=True)
    for text in outcome.notes:
        note(f"Warning: {text}.")
    for reason in dict.fromkeys(outcome.left_out):
        note(f"Warning: {reason}, so it was left out.")
    for failure in outcome.failures:
        error(sandbox.with_network_advice(failure))
    return not outcome.failures
