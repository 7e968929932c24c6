"""A scenario: how the world stands, what the model will say, and how the loop must end."""

from __future__ import annotations

import os
from typing import Any

from apiproof.loops import document
from apiproof.loops.definition import Loop
from apiproof.loops.document import Fields
from apiproof.loops.library import BUILT_IN, LOOPS, SUFFIXES
from apiproof.registry.record import MISSING, PROVEN, REFUTED, STALE
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

ANY = "*"
_PARTS = ("context", "files", "records", "explorations", "answers", "writes")
_EXPECTS = ("end", "exit", "explorations", "visits")
_STATES = (PROVEN, STALE, REFUTED, MISSING)


class Scenario(Struct):
    name: str
    path: str  # of the file to look at if it fails
    context: dict[str, str]
    files: dict[str, str]
    records: dict[str, str]  # each target's state at the start
    explorations: dict[str, list[str]]  # the state that each try leaves it in
    answers: dict[str, Any]  # by state; a list has one for each visit
    writes: dict[str, dict[str, str]]  # by state, the files that the model writes
    expect: dict[str, Any]
    target: str = "example target"  # what the word TARGET stands for


def scenarios_of(loop: Loop, root: str) -> tuple[Scenario, list[Scenario]]:
    """What all of the loop's scenarios start from, and those that are written for it."""
    base = Scenario("", loop.path, {}, {}, {}, {}, {}, {}, {})
    own: list[Scenario] = []
    for folder in (f"{BUILT_IN}/tests", f"{root}/{LOOPS}/tests"):
        for path in (f"{folder}/{name}" for name in files.names_in(folder) if name.lower().endswith(SUFFIXES)):
            try:
                fields = Fields(document.read(path), "", problems := list[str]())
            except Undecided as error:
                raise Undecided(f"{path.removeprefix(root + '/')} {error}") from None
            if (fields.text("loop") or os.path.splitext(os.path.basename(path))[0]) == loop.name:
                fields.only(("loop", "scenarios", *_PARTS))
                base = _over(base, fields)
                own += _listed(fields, base.replace(path=loop.path if path.startswith(BUILT_IN) else path), problems)
                if problems:
                    raise Undecided(f"{path.removeprefix(root + '/')}: {problems[0]}")
    return base, own


def _listed(fields: Fields, base: Scenario, problems: list[str]) -> list[Scenario]:
    entries = fields.get("scenarios") or []
    found = []
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        own = Fields(entry, f"scenario {number}: ", problems)
        own.only(("name", "expect", *_PARTS))
        expected = own.inner("expect")
        expected.only(_EXPECTS)
        own.mapping("expect", is_required=True)
        expect = {key: expected.texts(key) if key == "visits" else expected.text(key) for key in _EXPECTS}
        found.append(_over(base, own).replace(name=own.text("name") or f"scenario {number}", expect=expect))
    return found


def _over(base: Scenario, fields: Fields) -> Scenario:
    tries = fields.mapping("explorations")
    own: dict[str, dict[str, Any]] = {
        **{key: fields.texts(key) for key in ("context", "files", "records")},
        "explorations": {name: it if isinstance(it, list) else [it] for name, it in tries.items()},
        "answers": fields.mapping("answers"),
        "writes": {name: Fields({"files": it}, "", []).texts("files") for name, it in fields.mapping("writes").items()},
    }
    for state in [*own["records"].values(), *(state for each in own["explorations"].values() for state in each)]:
        if state not in _STATES:
            fields.problem(f"{state!r} is none of {', '.join(_STATES)}")
    return base.replace(**{key: getattr(base, key) | own[key] for key in _PARTS})
