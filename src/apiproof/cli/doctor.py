from __future__ import annotations

import os
import platform
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator

from apiproof import __version__
from apiproof.claude.headless import find_client
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.git.command import git
from apiproof.packages.python import discovery as environment
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.project.root import CONFIG, checkout_of
from apiproof.registry.evidence import registry_of
from apiproof.support import build, home, libraries, process
from apiproof.support.errors import Undecided
from apiproof.support.text import count, one_line

OK, NOTE, PROBLEM = "ok", "note", "problem"
_LIBRARIES = ("frontmatter", "packaging", "pydantic", "pydantic_core", "rich", "yaml")
Row = tuple[str, str, str]


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--build", action="store_true", help=SUPPRESS)  # what a hook starts in the background
    json_option(parser)


def run(options: Namespace) -> int:
    if options.build:
        libraries.load()
        build.build(libraries.PYTEST)
        return 0
    project = Project.around(".")
    rows = [*_installation(), *_proofs(), *_config(project), _git(project), _environment(project), *_records(project)]
    if options.json:
        print_json([{"check": check, "result": result, "detail": detail} for check, result, detail in rows])
    else:
        for check, result, detail in rows:
            print(f"{result:8}{check:13}{one_line(detail, 1000)}")
    return int(any(result == PROBLEM for _, result, _ in rows))


def _installation() -> Iterator[Row]:
    yield "apiproof", OK, f"{__version__} on Python {platform.python_version()} ({sys.executable})"
    plugin = home.plugin_dir()
    whole = os.path.isfile(f"{plugin}/hooks/hooks.json") and os.access(f"{plugin}/bin/apiproof", os.X_OK)
    yield ("plugin", OK, plugin) if whole else ("plugin", PROBLEM, f"{plugin} is incomplete. Install it again")
    try:
        if libraries.are_private():
            build.repair()
        for name in _LIBRARIES:
            __import__(name)
        yield "libraries", OK, libraries.folder() if libraries.are_private() else "installed with apiproof"
    except Undecided as error:
        yield "libraries", PROBLEM, str(error)
    except ImportError as error:
        yield "libraries", PROBLEM, f"{error.name} cannot be imported. Install apiproof again"
    try:
        os.makedirs(home.path("cache"), exist_ok=True)
        writable = os.access(home.path("cache"), os.W_OK)
    except OSError:
        writable = False
    slow = f"{home.path()} cannot be written, so hooks are slow. Set APIPROOF_HOME to a folder that can"
    yield ("cache", OK, home.path()) if writable else ("cache", PROBLEM, slow)


def _proofs() -> Iterator[Row]:
    """Fetches now what proofs will need, so that they also run with no network."""
    bundles = [libraries.PYTEST, *([libraries.TYPESCRIPT] if process.find("npm") else [])]
    for bundle in bundles:
        try:
            yield bundle, OK, build.build(bundle)
        except Undecided as error:
            yield bundle, NOTE, str(error)
    try:
        yield "client", OK, find_client()
    except Undecided as error:
        yield "client", NOTE, f"{error}. Only `prove`, `issue` and `loop` start it"


def _config(project: Project) -> Iterator[Row]:
    yield "project", OK, project.root
    settings = project.config
    if settings.problem:
        yield "config", PROBLEM, settings.problem
        return
    source = "APIPROOF_MODE" if os.environ.get("APIPROOF_MODE") else CONFIG
    source = source if source != CONFIG or os.path.exists(f"{project.root}/{CONFIG}") else "the defaults"
    if settings.enabled:
        yield "config", OK if settings.is_active else NOTE, f"mode {settings.mode}, from {source}"
    else:
        yield "config", NOTE, "learning_tests.enabled is false, so nothing is checked. Run: apiproof init"
    for key in config.unknown_keys(config.read(project.root)[1]):
        yield "config", NOTE, f"{key} is not a setting that apiproof reads"


def _git(project: Project) -> Row:
    if git(project.root, "rev-parse", "--git-dir") is not None:
        return "git", OK, "each turn is checked when it ends"
    why = (
        "git cannot read this repository (see `git status`)"
        if checkout_of(project.root)
        else "this is no git repository"
    )
    return "git", NOTE, f"{why}, so files written from the shell are not checked"


def _environment(project: Project) -> Row:
    if project.config.environment and not environment.configured(project):
        return (
            "python",
            PROBLEM,
            f"apiproof.environment is {project.config.environment}, which is no Python environment",
        )
    if prefix := environment.find(project, os.path.realpath(".")):
        return "python", OK, f"packages are read from {prefix}"
    return "python", NOTE, "no environment found here, so Python versions come from lock files"


def _records(project: Project) -> Iterator[Row]:
    try:
        registry = registry_of(project)
        records = registry.all()
    except Undecided as error:
        yield "records", PROBLEM, str(error)
        return
    yield "records", OK, f"{count(len(records), 'record')} read"
    for complaint in registry.unreadable():
        yield "records", PROBLEM, complaint
    for record in records:
        if record.day is None:
            yield "records", PROBLEM, f"{record.path} has the unclear date {record.date!r}. Write it as YYYY-MM-DD"
