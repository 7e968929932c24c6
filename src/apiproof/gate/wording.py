"""How findings are put to the agent and to the user."""

from __future__ import annotations

from apiproof.project.root import DRAFTS
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import REFUTED, STALE, Record
from apiproof.source.code import PYPI
from apiproof.support.text import one_line, shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

TAG = "[apiproof]"
MESSAGE_LIMIT = 4000
_FINDINGS_LIMIT = 2450
_HOW_TO_PROVE = {
    True: ("proof.py", "a pytest file with one test per claim, the claim in its docstring"),
    False: ("proof.mjs", "a node:test file with one test per claim, the claim as its name"),
}


def label(evidence: Evidence) -> str:
    package = evidence.package
    return f'"{one_line(package.name, 100)}" {one_line(package.version or "", 40)}'.rstrip()


def finding_line(evidence: Evidence) -> str:
    return f"- {lack_of_proof(evidence)}"


def lack_of_proof(evidence: Evidence) -> str:
    reason = evidence.state.reason
    if evidence.state.name == REFUTED:
        reason = f"refuted, {reason}"
    return f"{label(evidence)}: {reason}. {remedy(evidence)}"


def remedy(evidence: Evidence) -> str:
    if stale := _replayable(evidence):
        return f"Run: {replay_command(stale[0])}"
    target = evidence.records[0][0].target if evidence.records else evidence.package.name
    return f"Run {explore_command(target)}."


def explore_command(target: str) -> str:
    return f"/apiproof:explore-api {shell_word(target)}"


def _replayable(evidence: Evidence) -> list[Record]:
    return [record for record, state in evidence.records if state.name == STALE and record.is_replayable]


def replay_command(*records: Record) -> str:
    end_of_options = ["--"] * any(record.target.startswith("-") for record in records)
    return " ".join(["apiproof verify --update", *end_of_options, *(shell_word(record.target) for record in records)])


def fitting(found: list[Evidence], is_news: Callable[[Evidence], bool] = lambda _: True) -> list[Evidence]:
    """As many as one message has room for. `is_news` is asked only about those that would fit."""
    shown = []
    room = _FINDINGS_LIMIT
    for evidence in found:
        length = len(finding_line(evidence)) + 1
        if length <= room and is_news(evidence):
            shown.append(evidence)
            room -= length
    return shown


def warning(file: str, found: list[Evidence]) -> str:
    return "\n".join([*_findings(f"{one_line(file, 200)} adds imports", found), *_not_installed(found), _CARRY_ON])


def install_notice(found: list[Evidence], blocks: bool) -> str:
    advice = "A write that imports one will be refused until it is proven." if blocks else _CARRY_ON
    return "\n".join([*_findings("The command added packages", found), advice])


def denial(file: str, found: list[Evidence]) -> str:
    name = shell_word(one_line(found[0].package.name, 60)) if len(found) == 1 else "NAME"
    draft, shape = _HOW_TO_PROVE[found[0].package.ecosystem == PYPI]
    by_hand = (
        f"Without the skill: write {DRAFTS}/{draft} ({shape}), then run:"
        f" apiproof record {name} --proof {DRAFTS}/{draft}"
    )
    return "\n".join(
        [
            *_findings(f"{one_line(file, 200)} adds imports", found),
            *_not_installed(found),
            "Nothing was written. Prove what this code relies on, then make the same change again.",
            *([] if all(map(_replayable, found)) else [by_hand]),
            f"If it cannot be proved, stop and tell the user, who can waive it: apiproof skip {name} --reason TEXT",
        ]
    )


def user_notice(file: str, found: list[Evidence]) -> str:
    listed = ", ".join(f"{evidence.package.name} ({one_line(evidence.state.reason or '', 60)})" for evidence in found)
    return f"{TAG} {one_line(file, 100)} imports what has no current proof: {one_line(listed, 300)}"


def not_judged(reason: str) -> str:
    return f"{TAG} Imports were not checked: {one_line(reason, 500)}."


_CARRY_ON = "This is only a warning. Prove what the task depends on and you are unsure of; otherwise carry on."


def _findings(subject: str, found: list[Evidence]) -> list[str]:
    shown = fitting(found)
    more = [f"…and {len(found) - len(shown)} more."] if len(shown) < len(found) else []
    return [f"{TAG} {subject} with no current proof:", *map(finding_line, shown), *more]


def _not_installed(found: list[Evidence]) -> list[str]:
    absent = [evidence.package for evidence in found if not evidence.package.installed]
    unknown = one_line(", ".join(package.name for package in absent if not package.version), 200)
    locked = one_line(", ".join(package.name for package in absent if package.version), 200)
    lines = {
        f"Not installed in this project: {unknown}. Confirm the name and add the dependency first;"
        " if it is to be the project's own module, write that first.": unknown,
        f"A dependency, but not installed here: {locked}. A proof needs the project's dependencies installed.": locked,
    }
    return [line for line, names in lines.items() if names]
