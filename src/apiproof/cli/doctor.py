from __future__ import annotations

import os
import platform
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass

from apiproof import __version__
from apiproof.claude.headless import find_client
from apiproof.cli.options import json_option
from apiproof.cli.output import LINE_LENGTH, print_json
from apiproof.git.command import git
from apiproof.packages.python import discovery
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.project.root import CONFIG, RECORDS, checkout_of
from apiproof.registry.evidence import registry_of
from apiproof.registry.index import is_record
from apiproof.registry.record import OUTPUT_IN_CONFLICT, PROOF_IN_CONFLICT
from apiproof.registry.state import verify_command
from apiproof.support import build, files, home, libraries, process
from apiproof.support.errors import Undecided
from apiproof.support.text import count, one_line

OK, NOTE, PROBLEM = "ok", "note", "problem"
_LIBRARIES = ("bs4", "frontmatter", "markdownify", "packaging", "protego", "pydantic", "pydantic_core", "rich", "yaml")
_CHECKERS = {libraries.TY: ("bin/ty", "Python"), libraries.TSC: ("tsc", "JavaScript")}  # the program in each bundle
_CHECKER_TIMEOUT = 10


@dataclass(frozen=True)
class _Row:
    check: str
    result: str
    detail: str


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--build", nargs="?", const=libraries.LIBRARY, help=SUPPRESS
    )  # what a hook starts in the background
    json_option(parser)


def run(options: Namespace) -> int:
    if options.build:
        _build_in_background(options.build)
        return 0
    rows = _examine(Project.around("."))
    if options.json:
        print_json([{"check": row.check, "result": row.result, "detail": row.detail} for row in rows])
    else:
        for row in rows:
            print(f"{row.result:8}{row.check:13}{one_line(row.detail, LINE_LENGTH)}")
    if any(row.result == PROBLEM for row in rows):
        return 1
    return 0


def _build_in_background(bundle: str) -> None:
    """The libraries are followed by what the first write and the first proof would otherwise wait for."""
    if bundle != libraries.LIBRARY:
        build.build(bundle)
        return
    libraries.load()
    build.build(libraries.PYTEST)
    build.build(libraries.TY)
    build.build(libraries.OLD_PYTEST)


def _examine(project: Project) -> list[_Row]:
    return [
        _Row("apiproof", OK, f"{__version__} on Python {platform.python_version()} ({sys.executable})"),
        _check_plugin(),
        _build_libraries(),
        _check_cache(),
        *_build_proof_tools(),
        *_build_checkers(),
        _check_client(),
        _Row("project", OK, project.root),
        *_check_config(project),
        *_check_encoding("config", project.root, CONFIG),
        _check_git(project),
        _check_python(project),
        *_check_records(project),
    ]


def _check_plugin() -> _Row:
    folder = home.plugin_dir()
    if os.path.isfile(f"{folder}/hooks/hooks.json") and os.access(f"{folder}/bin/apiproof", os.X_OK):
        return _Row("plugin", OK, folder)
    return _Row("plugin", PROBLEM, f"{folder} is incomplete. Install it again")


def _build_libraries() -> _Row:
    """Builds them if they are missing or damaged, and imports each."""
    place = "installed with apiproof"
    try:
        if libraries.are_private():
            build.discard_if_damaged()
            libraries.load()
            place = libraries.folder()
        for name in _LIBRARIES:
            __import__(name)
    except Undecided as error:
        return _Row("libraries", PROBLEM, str(error))
    except ImportError as error:
        return _Row("libraries", PROBLEM, f"{error.name} cannot be imported. Install apiproof again")
    return _Row("libraries", OK, place)


def _check_cache() -> _Row:
    try:
        os.makedirs(home.path("cache"), exist_ok=True)
        is_writable = os.access(home.path("cache"), os.W_OK)
    except OSError:
        is_writable = False
    if is_writable:
        return _Row("cache", OK, home.path())
    advice = f"{home.path()} cannot be written, so hooks are slow. Set APIPROOF_HOME to a folder that can"
    return _Row("cache", PROBLEM, advice)


def _build_proof_tools() -> Iterator[_Row]:
    """Fetches now what proofs will need, so that they also run with no network."""
    bundles = [libraries.PYTEST, libraries.OLD_PYTEST]
    if process.find("npm"):
        bundles.append(libraries.TYPESCRIPT)
    for bundle in bundles:
        try:
            yield _Row(bundle, OK, build.build(bundle))
        except Undecided as error:
            yield _Row(bundle, NOTE, str(error))


def _build_checkers() -> Iterator[_Row]:
    """Fetches each, and sees that it runs. Without one, only its own findings are lost."""
    for bundle, (program, language) in _CHECKERS.items():
        loss = f"Without it, members and arguments of {language} values are not checked"
        try:
            folder = build.build(bundle)
        except Undecided as error:
            yield _Row(bundle, NOTE, f"{error}. {loss}")
            continue
        if failure := _failure_to_run(f"{folder}/{program}"):
            yield _Row(bundle, PROBLEM, f"{failure}. {loss}. Remove {folder}, and run this again")
        else:
            yield _Row(bundle, OK, folder)


def _failure_to_run(program: str) -> str | None:
    try:
        finished = process.run([program, "--version"], cwd="/", timeout=_CHECKER_TIMEOUT, env={})
    except Undecided as error:
        return str(error)
    if finished.code is None:
        return f"{program} hangs"
    if finished.code != 0:
        return f"{program} crashes ({finished.cause()})"
    return None


def _check_client() -> _Row:
    try:
        return _Row("client", OK, find_client())
    except Undecided as error:
        return _Row("client", NOTE, f"{error}. Only `prove`, `issue` and `loop` start it")


def _check_config(project: Project) -> Iterator[_Row]:
    settings = project.config
    if settings.problem:
        yield _Row("config", PROBLEM, settings.problem)
        return
    if settings.enabled:
        result = OK if settings.is_active else NOTE
        yield _Row("config", result, f"mode {settings.mode}, from {_source_of_mode(project)}")
    else:
        yield _Row("config", NOTE, "learning_tests.enabled is false, so nothing is checked. Run: apiproof init")
    _, document = config.read(project.root)
    for key in config.unknown_keys(document):
        yield _Row("config", NOTE, f"{key} is not a setting that apiproof reads")


def _source_of_mode(project: Project) -> str:
    if os.environ.get("APIPROOF_MODE"):
        return "APIPROOF_MODE"
    if os.path.exists(f"{project.root}/{CONFIG}"):
        return CONFIG
    return "the defaults"


def _check_encoding(check: str, root: str, path: str) -> Iterator[_Row]:
    try:
        data = files.read_bytes(f"{root}/{path}", files.MB)
    except Undecided:
        return  # another row says why it cannot be read
    if line := files.Saved(data or b"").first_stray_line():
        yield _Row(check, NOTE, f"{path} has a byte that is not UTF-8 on line {line}. Save the file as UTF-8")


def _check_git(project: Project) -> _Row:
    if git(project.root, "rev-parse", "--git-dir") is not None:
        return _Row("git", OK, "each turn is checked when it ends")
    cause = "this is no git repository"
    if checkout_of(project.root):
        cause = "git cannot read this repository (see `git status`)"
    return _Row("git", NOTE, f"{cause}, so files written from the shell are not checked")


def _check_python(project: Project) -> _Row:
    configured = project.config.environment
    if configured and not discovery.configured(project):
        return _Row("python", PROBLEM, f"apiproof.environment is {configured}, which is no Python environment")
    if prefix := discovery.find(project, os.path.realpath(".")):
        return _Row("python", OK, f"packages are read from {prefix}")
    return _Row("python", NOTE, "no environment found here, so Python versions come from lock files")


def _check_records(project: Project) -> Iterator[_Row]:
    try:
        registry = registry_of(project)
        records = registry.all()
    except Undecided as error:
        yield _Row("records", PROBLEM, str(error))
        return
    yield _Row("records", OK, f"{count(len(records), 'record')} read")
    for complaint in registry.unreadable():
        yield _Row("records", PROBLEM, complaint)
    for duplicates in registry.duplicates():
        paths = " and ".join(record.path for record in duplicates)
        advice = f"{paths} have the same target, {duplicates[0].target!r}. Keep one, and delete the rest"
        yield _Row("records", PROBLEM, advice)
    for record in records:
        if record.tampering in (PROOF_IN_CONFLICT, OUTPUT_IN_CONFLICT):
            command = verify_command([record.target], update=True)
            yield _Row("records", PROBLEM, f"{record.path}: {record.tampering}. Settle it with: {command}")
        if record.day is None:
            advice = f"{record.path} has the unclear date {record.date!r}. Write it as YYYY-MM-DD"
            yield _Row("records", PROBLEM, advice)
    for file in files.names_in(f"{project.root}/{RECORDS}"):
        if is_record(file):
            yield from _check_encoding("records", project.root, f"{RECORDS}/{file}")
