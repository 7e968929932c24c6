"""A scenario: how the world stands, what the model will say, and how the loop must end."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import Any

from apiproof.loops import document
from apiproof.loops.definition import Loop
from apiproof.loops.document import Fields, as_text_mapping
from apiproof.loops.library import BUILT_IN, LOOPS, SUFFIXES, is_built_in
from apiproof.registry.record import MISSING, PROVEN, REFUTED, STALE
from apiproof.support import files
from apiproof.support.errors import Undecided

USER_SCENARIOS = f"{LOOPS}/tests"
ANY_TARGET = "*"
REAL_RECORD = "as it is"  # in place of a target's state: use the project's own record
_SETUP_KEYS = ("context", "files", "records", "explorations", "answers", "writes")
_EXPECT_KEYS = ("end", "exit", "explorations", "visits")
_RECORD_STATES = (PROVEN, STALE, REFUTED, MISSING)


@dataclass(frozen=True)
class Expectation:
    """Values are compared as text, which is how a file gives them. An empty one is not checked."""

    end: str = ""
    exit: int | str = ""
    explorations: int | str = ""
    visits: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Scenario:
    name: str
    path: str  # of the file to look at if it fails
    context: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    records: dict[str, str] = field(default_factory=dict)  # each target's state at the start
    explorations: dict[str, list[str]] = field(default_factory=dict)  # the state that each attempt leaves it in
    answers: dict[str, Any] = field(default_factory=dict)  # by state; a list has one for each visit
    writes: dict[str, dict[str, str]] = field(default_factory=dict)  # by state, the files that the model writes
    expect: Expectation = field(default_factory=Expectation)
    target: str = "example target"  # what the word TARGET stands for


def scenarios_of(loop: Loop, root: str) -> tuple[Scenario, list[Scenario]]:
    """What all of the loop's scenarios start from, and those that are written for it."""
    base = Scenario(name="", path=loop.path)
    scenarios: list[Scenario] = []
    for path in _files_in(f"{BUILT_IN}/tests") + _files_in(f"{root}/{USER_SCENARIOS}"):
        display_path = path.removeprefix(f"{root}/")
        problems: list[str] = []
        try:
            fields = Fields(document.read(path), "", problems)
        except Undecided as error:
            raise Undecided(f"{display_path} {error}") from None
        loop_name = fields.text("loop") or os.path.splitext(os.path.basename(path))[0]
        if loop_name != loop.name:
            continue
        fields.allow_only(("loop", "scenarios", *_SETUP_KEYS))
        base = _with_setup(base, fields)
        # If a built-in scenario fails, the fault is in the loop.
        path_to_blame = loop.path if is_built_in(path) else path
        scenarios += _parse_scenarios(fields, replace(base, path=path_to_blame), problems)
        if problems:
            raise Undecided(f"{display_path}: {problems[0]}")
    return base, scenarios


def _files_in(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in files.names_in(folder) if name.lower().endswith(SUFFIXES)]


def _parse_scenarios(file_fields: Fields, base: Scenario, problems: list[str]) -> list[Scenario]:
    scenarios = []
    for number, entry in enumerate(_as_list(file_fields.get("scenarios") or []), 1):
        fields = Fields(entry, f"scenario {number}: ", problems)
        fields.allow_only(("name", "expect", *_SETUP_KEYS))
        expect = _parse_expectation(fields)
        scenario = _with_setup(base, fields)
        scenarios.append(replace(scenario, name=fields.text("name") or f"scenario {number}", expect=expect))
    return scenarios


def _parse_expectation(scenario_fields: Fields) -> Expectation:
    fields = scenario_fields.section("expect")
    fields.allow_only(_EXPECT_KEYS)
    scenario_fields.mapping("expect", is_required=True)  # notes a problem if it is missing
    return Expectation(
        end=fields.text("end"),
        exit=fields.text("exit"),
        explorations=fields.text("explorations"),
        visits=fields.text_mapping("visits"),
    )


def _with_setup(base: Scenario, fields: Fields) -> Scenario:
    """The base, with what the fields set laid over it."""
    explorations = {target: _as_list(states) for target, states in fields.mapping("explorations").items()}
    context = fields.text_mapping("context")
    initial_files = fields.text_mapping("files")
    records = fields.text_mapping("records")
    answers = fields.mapping("answers")
    writes = {state: as_text_mapping(texts) for state, texts in fields.mapping("writes").items()}
    for states in (list(records.values()), *explorations.values()):
        for state in states:
            if state not in _RECORD_STATES:
                fields.add_problem(f"{state!r} is none of {', '.join(_RECORD_STATES)}")
    return replace(
        base,
        context=base.context | context,
        files=base.files | initial_files,
        records=base.records | records,
        explorations=base.explorations | explorations,
        answers=base.answers | answers,
        writes=base.writes | writes,
    )


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value]
