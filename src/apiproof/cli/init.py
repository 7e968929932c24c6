from __future__ import annotations

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.cli.output import note, note_skipped
from apiproof.gate.waivers import is_listed, is_skipped
from apiproof.lessons import store
from apiproof.packages.usage import usages
from apiproof.project import config, config_edit
from apiproof.project.project import Project
from apiproof.project.root import APPROVED, CONFIG, LESSONS, RECORDS
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_json, string
from apiproof.support.text import count, one_line

_EFFECTS = {
    config.OFF: "Nothing is checked.",
    config.WARN: "The agent is told when it imports a package that is not proven.",
    config.BLOCK: "A write that adds an import of a package that is not proven is refused.",
}
_KEPT = f"""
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


def run(options: Namespace) -> int:
    project = Project.around(".")
    has_one = project.config.mode == config.BLOCK and project.config.baseline  # a second run must not widen it
    wanted = options.mode == config.BLOCK and not options.no_baseline and not has_one
    imported = [use.package for use in usages(project, note_skipped)] if wanted else []

    def changes(old: config.Config) -> dict[str, object]:
        new = {it.distribution for it in imported if not is_skipped(it, old) and not is_listed(it, old.baseline)}
        return {
            "learning_tests.enabled": True,
            "learning_tests.discoverability.mode": options.mode or old.mode,
            **({"apiproof.baseline": sorted({*old.baseline, *new}, key=str.lower)} if new else {}),
        }

    now = config_edit.update(project.root, changes)
    folder = files.own_path(project.root, RECORDS)
    if not files.names_in(folder):
        files.write(f"{folder}/.gitkeep", b"")
    print(one_line(f"{os.path.relpath(f'{project.root}/{CONFIG}')}: mode is {now.mode}.", 1000), _EFFECTS[now.mode])
    if now.baseline and now.mode == config.BLOCK:
        listed = one_line(", ".join(now.baseline), 400)
        print(f"The baseline lets {count(len(now.baseline), 'package')} through without a record: {listed}")
    print("Commit .ll/ to share it. See where things stand with: apiproof status")
    if options.lessons is not None:
        store.switch(project, on=options.lessons)
        print(_KEPT if options.lessons else f"Nothing more is captured. What was is still in {LESSONS}/.")
    for place, override in _overrides(project.root).items():
        if override.lower() not in ("", now.mode):
            note(f"Warning: APIPROOF_MODE is {override} in {place}, and overrides this mode.")
    return 0


def _overrides(root: str) -> dict[str, str]:
    found = {"the environment": os.environ.get("APIPROOF_MODE", "")}
    for file in (".claude/settings.json", ".claude/settings.local.json"):
        found[file] = string(at(read_json(Inputs(), f"{root}/{file}"), "env", "APIPROOF_MODE"))
    return found
