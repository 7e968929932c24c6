from __future__ import annotations

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.cli.output import LINE_LENGTH, note, note_skipped
from apiproof.cli.team import TeamSettings
from apiproof.gate.waivers import is_listed, is_skipped
from apiproof.lessons import store
from apiproof.packages.package import Package
from apiproof.packages.usage import usages
from apiproof.project import client_settings, config, config_edit
from apiproof.project.project import Project
from apiproof.project.root import APPROVED, CONFIG, LESSONS, RECORDS
from apiproof.support import files
from apiproof.support.text import count, one_line

_EFFECTS = {
    config.OFF: "Nothing is checked.",
    config.WARN: "Claude is told of each wrong call, and of each new import of an unproven package.",
    config.BLOCK: "A write is denied if it adds a wrong call, or an import of an unproven package.",
}
_BASELINE_LENGTH = 400  # characters that are shown
_WHAT_LESSONS_KEEP = f"""
Lessons are on, for you alone. These are now kept in {LESSONS}/, which git
ignores, with secrets redacted:
- sentences of yours that praise, correct or state a preference
- commands that fail inside a package, their error, and the run that passes
- false or changed claims, denials, and how each lesson fares
Only what you approve leaves it, for {APPROVED}/.
To stop: apiproof init --no-lessons. To forget it all, delete that folder."""


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--mode", choices=config.MODES, type=str.lower, help="default: as it is, else warn")
    parser.add_argument(
        "--no-baseline",
        action="store_true",
        help="with --mode block, require proofs also for the packages that the project already imports",
    )
    parser.add_argument("--lessons", action=BooleanOptionalAction, help="learn from verified mistakes, on this machine")
    parser.add_argument(
        "--team",
        nargs="?",
        const="",
        metavar="SOURCE",
        help="have Claude Code offer the plugin in every clone, from this git URL or folder (default: this copy's)",
    )


def run(options: Namespace) -> int:
    project = Project.around(".")
    team_settings = None if options.team is None else TeamSettings(project.root, options.team)
    imported = []
    if _wants_a_baseline(options, project.config):
        imported = [usage.package for usage in usages(project, note_skipped)]
    settings = config_edit.update(project.root, lambda old: _changes(old, options.mode, imported))
    _create_registry(project.root)
    _print_summary(project.root, settings)
    if team_settings:
        team_settings.write()
    if options.lessons is not None:
        _switch_lessons(project, on=options.lessons)
    _warn_of_overrides(project.root, settings.mode)
    return 0


def _wants_a_baseline(options: Namespace, settings: config.Config) -> bool:
    if settings.mode == config.BLOCK and settings.baseline:
        return False  # a second run must not widen it
    return options.mode == config.BLOCK and not options.no_baseline


def _changes(old: config.Config, mode: str | None, imported: list[Package]) -> dict[str, object]:
    changes: dict[str, object] = {
        "learning_tests.enabled": True,
        "learning_tests.discoverability.mode": mode or old.mode,
    }
    additions = set()
    for package in imported:
        if not is_skipped(package, old) and not is_listed(package, old.baseline):
            additions.add(package.distribution)
    if additions:
        changes["apiproof.baseline"] = sorted({*old.baseline, *additions}, key=str.lower)
    return changes


def _create_registry(root: str) -> None:
    folder = files.own_path(root, RECORDS)
    if not files.names_in(folder):
        files.write(f"{folder}/.gitkeep", b"")


def _print_summary(root: str, settings: config.Config) -> None:
    path = os.path.relpath(f"{root}/{CONFIG}")
    print(one_line(f"{path}: mode is {settings.mode}.", LINE_LENGTH), _EFFECTS[settings.mode])
    if settings.baseline and settings.mode == config.BLOCK:
        names = one_line(", ".join(settings.baseline), _BASELINE_LENGTH)
        print(f"The baseline lets {count(len(settings.baseline), 'package')} through without a record: {names}")
    print("Commit .ll/ to share it. See where things stand with: apiproof status")


def _switch_lessons(project: Project, *, on: bool) -> None:
    store.switch(project, on=on)
    if on:
        print(_WHAT_LESSONS_KEEP)
    else:
        print(f"Nothing more is captured. What was is still in {LESSONS}/.")


def _warn_of_overrides(root: str, mode: str) -> None:
    override_by_place = {"the environment": os.environ.get("APIPROOF_MODE", "")}
    if in_file := client_settings.mode_override(root):
        override_by_place[in_file.file] = str(in_file.value)
    for place, override in override_by_place.items():
        if override.lower() not in ("", mode):
            note(f"Warning: APIPROOF_MODE is {override} in {place}, and overrides this mode.")
