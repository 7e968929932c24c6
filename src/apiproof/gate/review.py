"""What a turn did, by any route, that the gate would not have let through."""

from __future__ import annotations

import os
from collections.abc import Iterator

from apiproof.gate.judge import judge
from apiproof.gate.loosening import loosenings
from apiproof.git import turn
from apiproof.git.diff import Edit
from apiproof.packages.scan import is_source
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.project.root import CONFIG, RECORDS
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import STALE, UNTESTED, Record
from apiproof.source.change import CODE_LIMIT, change_between
from apiproof.support import libraries
from apiproof.support.budget import Budget
from apiproof.support.errors import NotOurs, Undecided
from apiproof.support.struct import Struct

IMPORT, RECORD, LOOSENED, UNCHECKED = "import", "record", "loosened", "unchecked"


class Lapse(Struct):
    kind: str
    path: str
    key: str  # the same in every version of the file
    text: str
    line: int = 0
    may_deny: bool = True


def lapses(began: turn.Start, project: Project, budget: Budget) -> list[Lapse]:
    """Those that one of the turn's own steps brought, that were not there at its start, and that are there now."""
    skipped: dict[str, Undecided] = {}
    work = turn.work(began, skipped)
    no_config = [Edit(path, [text], "{}") for path, text in work.deleted.items() if _is_config(path)]
    found = {edit.path: list(_in(edit, began.top, project, skipped, budget)) for edit in [*work.outcome, *no_config]}
    found = {path: each for path, each in found.items() if each}
    brought = {edit.path: {lapse.key for lapse in found.get(edit.path, ())} for edit in no_config}
    moved = {edit.moved_from for step in work.steps for edit in step}
    outcome = {edit.path: edit for edit in work.outcome}
    for edit in (edit for step in work.steps for edit in step if edit.path in found or edit.path in moved):
        own = found.get(edit.path, []) if edit == outcome.get(edit.path) else _in(edit, began.top, project, {}, budget)
        brought.setdefault(edit.path, set()).update([it.key for it in own], brought.get(edit.moved_from or "", ()))
    found = {path: [lapse for lapse in each if lapse.key in brought.get(path, ())] for path, each in found.items()}
    suspects = [outcome[path] for path, each in found.items() if each and path in outcome]
    branches, history = turn.elsewhere(began, [edit.path for edit in suspects]) if suspects else ([], [])
    for edit in suspects:
        theirs = [texts[edit.path] for texts in branches if edit.path in texts]
        if edit.after in theirs or any(texts.get(edit.path) == edit.after for texts in history * (not edit.before)):
            del found[edit.path]
        elif theirs and found[edit.path][0].kind == IMPORT:
            left = {it.key for it in _in(edit.replace(before=edit.before + theirs), began.top, project, {}, budget)}
            found[edit.path] = [lapse for lapse in found[edit.path] if lapse.key in left]
    unchecked = [
        Lapse(UNCHECKED, f"{began.top}/{it}", UNCHECKED, f"was not checked: it {skipped[it]}") for it in skipped
    ]
    return [lapse for each in found.values() for lapse in each] + unchecked


def _in(edit: Edit, top: str, outer: Project, skipped: dict[str, Undecided], budget: Budget) -> Iterator[Lapse]:
    path = f"{top}/{edit.path}"
    project = outer.of(path)
    try:
        if _is_config(edit.path):
            yield from _in_config(edit, path, outer)
        elif os.path.dirname(path) == f"{project.root}/{RECORDS}":
            yield from _in_record(edit, path, project)
        elif (project is outer or project.config.is_active) and is_source(project, path, top):
            change = change_between(path, edit.before, edit.after, CODE_LIMIT)
            for finding in judge(change, project, budget).findings if change and not project.config.problem else ():
                yield Lapse(IMPORT, path, finding.key, finding.text, finding.line, finding.may_deny)
    except NotOurs:
        return
    except Undecided as error:
        skipped[edit.path] = Undecided(f"could not be judged ({error})")


def _is_config(path: str) -> bool:
    return f"/{path}".endswith(f"/{CONFIG}")


def _in_config(edit: Edit, path: str, outer: Project) -> Iterator[Lapse]:
    """A new config in a subfolder takes over from the one above it."""
    above = outer.of(path.removesuffix(f"/{CONFIG}")).config if path != f"{outer.root}/{CONFIG}" else config.Config()
    new = config.from_text(edit.after)
    first, *others = (loosenings(old, new) for old in list(map(config.from_text, edit.before)) or [above])
    return (Lapse(LOOSENED, path, it, f"was loosened: {it}") for it in first if all(it in each for each in others))


def _in_record(edit: Edit, path: str, project: Project) -> Iterator[Lapse]:
    """`mark-stale` and `--assume` change a record that has no receipt, and prove nothing by it."""
    record = registry_of(project).in_file(os.path.basename(path))
    if record is None or record.has_valid_receipt or record.status == STALE:
        return
    if _asserted(record) not in map(_asserted_in, edit.before):
        yield Lapse(RECORD, path, RECORD, "has no receipt, so it was typed or edited, and not made by a run")


def _asserted_in(text: str) -> object:
    libraries.load()
    from apiproof.registry import schema

    try:
        return _asserted(Record.from_plain("", schema.parse(text)))
    except Undecided:
        return None


def _asserted(record: Record) -> object:
    return record.date, record.status, record.covers, [it for it in record.assertions if it.result != UNTESTED]
