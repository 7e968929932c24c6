from __future__ import annotations

import os
import platform
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from apiproof import __version__
from apiproof.claude.headless import find_client
from apiproof.cli.commands import COMMANDS
from apiproof.cli.options import json_option
from apiproof.cli.output import LINE_LENGTH, print_json
from apiproof.gate.shortfalls import failed_git, of_client_settings, of_git, of_home, shortfalls_of, unreadable_config
from apiproof.git.command import HOOKS_TIMEOUT, Repository
from apiproof.git.status import read_status
from apiproof.packages.node import node_modules
from apiproof.packages.python import discovery
from apiproof.project import config
from apiproof.project.config_slips import slips_in
from apiproof.project.project import Project
from apiproof.project.root import CONFIG, RECORDS, checkout_of
from apiproof.project.shortfall import Shortfall, recent
from apiproof.registry.evidence import registry_of
from apiproof.registry.index import is_record
from apiproof.registry.record import OUTPUT_IN_CONFLICT, PROOF_IN_CONFLICT
from apiproof.registry.state import verify_command
from apiproof.support import build, files, home, libraries, process
from apiproof.support.budget import Budget
from apiproof.support.errors import Undecided
from apiproof.support.integrity import missing_files
from apiproof.support.text import count, one_line

OK, NOTE, PROBLEM = "ok", "note", "problem"
_LIBRARIES = ("bs4", "frontmatter", "markdownify", "packaging", "protego", "pydantic", "pydantic_core", "rich", "yaml")
_CHECKERS = {libraries.TY: ("bin/ty", "Python"), libraries.TSC: ("tsc", "JavaScript")}  # the program in each bundle
_CHECKER_TIMEOUT = 10
_BLOCK_SIZE = 512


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
        width = max(len(row.check) for row in rows)
        for row in rows:
            print(f"{row.result:8}{row.check:{width}}  {one_line(row.detail, LINE_LENGTH)}")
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
    installation = [
        _Row("apiproof", OK, f"{__version__} on Python {platform.python_version()} ({sys.executable})"),
        _check_plugin(),
        _build_libraries(),
        *_build_proof_tools(),
        *_build_checkers(),
    ]
    shortfalls = _shortfalls(project)
    rows = [
        *installation,
        _describe_cache(),
        _check_client(),
        _Row("project", OK, project.root),
        _describe_mode(project),
        *_check_other_keys(project),
        *_check_encoding("config", project.root, CONFIG),
        _describe_python(project),
        *_describe_node(project),
        *_check_records(project),
    ]
    failing_checks = {shortfall.check for shortfall in shortfalls}
    if "git" not in failing_checks:
        rows.append(_Row("git", OK, "each turn is checked when it ends"))
    rows = [replace(row, result=NOTE) if row.check in failing_checks else row for row in rows]
    return [*map(_row_for, shortfalls), *rows, *_met_by_hooks(project, shortfalls)]


def _shortfalls(project: Project) -> list[Shortfall]:
    """What the next conversation would be told, in which the project's Claude Code settings apply too."""
    shortfalls = [*shortfalls_of(project), *of_home(), *of_git(project), *of_client_settings(project)]
    if checkout_of(project.root):
        started = time.monotonic()
        if read_status(Repository(project.top, Budget(HOOKS_TIMEOUT))) is None:
            shortfalls.append(failed_git(time.monotonic() - started))
    if project.config.problem:
        shortfalls.append(unreadable_config(project.config.problem))
    return list(dict.fromkeys(shortfalls))


def _row_for(shortfall: Shortfall) -> _Row:
    return _Row(shortfall.check, PROBLEM if shortfall.is_fault else NOTE, shortfall.text)


def _met_by_hooks(project: Project, shown: list[Shortfall]) -> Iterator[_Row]:
    for shortfall in recent(project.root):
        if all(other.cause != shortfall.cause for other in shown):
            yield _Row("hooks", NOTE, f"in the last day: {shortfall.text}")


def _check_plugin() -> _Row:
    folder = home.plugin_dir()
    if missing := missing_files(COMMANDS.keys() - {"hook"}):
        return _Row("plugin", PROBLEM, f"{folder} is incomplete: {missing[0]} is missing. Install it again")
    if not os.access(f"{folder}/bin/apiproof", os.X_OK):
        return _Row("plugin", PROBLEM, f"{folder}/bin/apiproof cannot be run, so no hook is. Install it again")
    return _Row("plugin", OK, folder)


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


def _describe_cache() -> _Row:
    return _Row("cache", OK, f"{home.path()} holds {_disk_usage(home.path()) / files.MB:,.0f} MB")


def _disk_usage(folder: str) -> int:
    """In bytes. Installers link files, so each is counted once."""
    size_by_file = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                info = os.lstat(f"{parent}/{name}")
                size_by_file[info.st_dev, info.st_ino] = info.st_blocks * _BLOCK_SIZE
    return sum(size_by_file.values())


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


def _describe_mode(project: Project) -> _Row:
    settings = project.config
    if not settings.enabled:
        return _Row("config", NOTE, "learning_tests.enabled is false, so nothing is checked. Run: apiproof init")
    return _Row("config", OK if settings.is_active else NOTE, f"mode {settings.mode}, from {_source_of_mode(project)}")


def _check_other_keys(project: Project) -> Iterator[_Row]:
    """Those in our sections that are no shortfall, since they may be another tool's or the gate is off."""
    if project.config.problem:
        return
    _, document = config.read(project.root)
    for slip in slips_in(document):
        if not slip.meant or not project.config.is_active:
            yield _Row("config", NOTE, f"{slip.written} is not a setting that apiproof reads")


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


def _describe_python(project: Project) -> _Row:
    choice = discovery.choose(project, os.path.realpath("."))
    if choice.prefix:
        return _Row("python", OK, f"packages are read from {choice.prefix}, since {choice.reason}")
    detail = f"Python versions come from lock files, since {choice.reason}"
    return _Row("python", NOTE, f"{detail}. {choice.remedy}" if choice.remedy else detail)


def _describe_node(project: Project) -> Iterator[_Row]:
    here = os.path.realpath(".")
    if synced := node_modules.synced_modules(project, here):
        [nearest, *_] = synced.values()
        yield _Row("javascript", OK, f"packages are read from {nearest}, since `apiproof sync` installed it")
    elif folders := node_modules.folders_for(project, here):
        yield _Row("javascript", OK, f"packages are read from {folders[0]}, since it is the nearest")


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
