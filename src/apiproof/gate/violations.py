"""What the gate would have objected to in one edit, had the edit gone through it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from apiproof.gate.finding import Gap
from apiproof.gate.judge import finish, judge, start
from apiproof.gate.loosening import loosenings
from apiproof.git.diff import Edit
from apiproof.git.status import is_config
from apiproof.packages.scan import is_source
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.project.root import CONFIG, RECORDS
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import STALE, UNTESTED, Record
from apiproof.source.change import CODE_LIMIT, Change, change_between
from apiproof.support import files, libraries
from apiproof.support.budget import Budget
from apiproof.support.errors import NotOurs, Undecided


class Kind(Enum):
    CODE = auto()  # a finding, such as an import with no proof
    TYPED_RECORD = auto()
    LOOSENED_CONFIG = auto()
    UNCHECKED = auto()  # no fault, but it must not pass for fine
    PARTLY_CHECKED = auto()  # the same, for the calls in one or more files


@dataclass(frozen=True)
class Violation:
    kind: Kind
    path: str
    key: str  # the same in every version of the file
    text: str
    line: int = 0
    may_deny: bool = True


class EditChecker:
    """Checks edits to one checkout, each of them only once."""

    def __init__(self, top: str, project: Project, budget: Budget) -> None:
        self._top = top
        self._project = project
        self._budget = budget
        self._violations: dict[Edit, list[Violation]] = {}
        self._changes: dict[Edit, Change | None] = {}
        self._projects = {project}
        self.failures: dict[Edit, Undecided] = {}
        self.gaps: dict[Edit, Sequence[Gap]] = {}

    def start(self, edits: list[Edit]) -> None:
        """Set the type checkers to work on all these edits at once."""
        changes = []
        for edit in edits:
            path = f"{self._top}/{edit.path}"
            if self._project.of(path) is self._project and is_source(self._project, path, self._top):
                with suppress(Undecided):  # `violations` meets it again, and notes it
                    changes.append(self._change(edit, path))
        start([change for change in changes if change], self._project, self._budget)

    def finish(self) -> None:
        for project in self._projects:
            finish(project)

    def violations(self, edit: Edit) -> list[Violation]:
        """An edit that cannot be judged has none, and is put in `failures`."""
        if edit not in self._violations:
            try:
                self._violations[edit] = self._check(edit)
            except Undecided as error:
                self._violations[edit] = []
                if not isinstance(error, NotOurs):
                    self.failures[edit] = error
        return self._violations[edit]

    def _check(self, edit: Edit) -> list[Violation]:
        path = f"{self._top}/{edit.path}"
        if is_config(edit.path):
            return self._check_config(edit, path)
        project = self._project.of(path)
        if os.path.dirname(path) == f"{project.root}/{RECORDS}":
            return _check_record(edit, path, project)
        # A nested project may have the gate off. The main one had it on, even if this turn has switched it off.
        is_gated = project is self._project or project.config.is_active
        if is_gated and is_source(project, path, self._top):
            return self._check_code(edit, path, project)
        return []

    def _check_code(self, edit: Edit, path: str, project: Project) -> list[Violation]:
        change = self._change(edit, path)
        if change is None or project.config.problem:
            return []
        self._projects.add(project)
        judgement = judge(change, project, self._budget)
        self.gaps[edit] = judgement.gaps
        return [
            Violation(Kind.CODE, path, finding.key, finding.text, finding.line, finding.may_deny)
            for finding in judgement.findings
        ]

    def _change(self, edit: Edit, path: str) -> Change | None:
        if edit not in self._changes:
            self._changes[edit] = change_between(path, list(edit.before), edit.after, CODE_LIMIT)
        return self._changes[edit]

    def _check_config(self, edit: Edit, path: str) -> list[Violation]:
        """After a merge there are several old configs, and only what is looser than all of them counts."""
        new = config.from_text(edit.after)
        old_configs = [config.from_text(text) for text in edit.before] or [self._config_above(path)]
        phrases = loosenings(old_configs[0], new)
        for old in old_configs[1:]:
            also_looser = loosenings(old, new)
            phrases = [phrase for phrase in phrases if phrase in also_looser]
        return [Violation(Kind.LOOSENED_CONFIG, path, phrase, f"was loosened: {phrase}") for phrase in phrases]

    def _config_above(self, path: str) -> config.Config:
        """What a new config takes over from: the config above it, the main checkout's, or else the defaults."""
        if path == f"{self._project.root}/{CONFIG}":
            in_main_checkout = self._project.checkouts[-1] + path.removeprefix(self._project.top)
            if in_main_checkout == path:
                return config.Config()
            return config.from_text(files.peek(in_main_checkout, config.SIZE_LIMIT) or None)
        return self._project.of(path.removesuffix(f"/{CONFIG}")).config


def _check_record(edit: Edit, path: str, project: Project) -> list[Violation]:
    """`mark-stale` and `--assume` also change a record that has no receipt, but they make it prove nothing new."""
    record = registry_of(project).in_file(os.path.basename(path))
    if record is None or record.has_valid_receipt or record.status == STALE:
        return []
    for text in edit.before:
        old = _parse_record(text)
        if old is not None and _proven_part(old) == _proven_part(record):
            return []
    message = "has no receipt, so it was typed or edited, and not made by a run"
    return [Violation(Kind.TYPED_RECORD, path, "record", message)]


def _parse_record(text: str) -> Record | None:
    libraries.load()
    from apiproof.registry import schema

    try:
        return Record.from_plain("", schema.parse(text))
    except Undecided:
        return None


def _proven_part(record: Record) -> object:
    """All that counts as evidence in a record, for comparing two of them."""
    tested_claims = [claim for claim in record.assertions if claim.result != UNTESTED]
    return record.date, record.status, record.covers, tested_claims
