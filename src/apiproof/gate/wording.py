"""How findings are put to the agent and to the user."""

from __future__ import annotations

from apiproof.gate.finding import NO_SUCH_NAME, RULE, Finding
from apiproof.packages.package import Package
from apiproof.project.root import DRAFTS
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import REFUTED, STALE, Record
from apiproof.source.code import PYPI
from apiproof.support.text import fitting, one_line, shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

TAG = "[apiproof]"
MESSAGE_LIMIT = 4000
_FINDINGS_LIMIT = 2300
_ABSENCES_LIMIT = 500
START_LIMIT = 1700  # with the skills' descriptions, the plugin then costs an idle context under 3,000 characters
_HEADINGS = {NO_SUCH_NAME: "uses what the installed version does not have", RULE: "breaks a rule of this project"}
_CARRY_ON = "This is only a warning. Prove what the task depends on and you are unsure of; otherwise carry on."
_MEND = "Use what this version has. If a line is meant for another version, end it with the comment: apiproof: ignore"
_NOT_INSTALLED = "To prove a package, add the dependency first. If it is to be your own module, write that first."
_HOW_TO_PROVE = {
    True: ("proof.py", "a pytest file with one test per claim, the claim in its docstring"),
    False: ("proof.mjs", "a node:test file with one test per claim, the claim as its name"),
}


def label(package: Package) -> str:
    return f'"{one_line(package.name, 100)}" {one_line(package.version or "", 40)}'.rstrip()


def finding_line(evidence: Evidence) -> str:
    return f"- {lack_of_proof(evidence)}"


def lack_of_proof(evidence: Evidence) -> str:
    reason = evidence.state.reason
    if evidence.state.name == REFUTED:
        reason = f"refuted, {reason}"
    return f"{label(evidence.package)}: {reason}. {remedy(evidence)}"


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


def shown_of(found: list[Finding], is_news: Callable[[Finding], bool] = lambda _: True) -> list[Finding]:
    """As many as one message has room for. `is_news` is asked only about those that would fit."""
    shown = []
    room = _FINDINGS_LIMIT
    for finding in found:
        length = len(_line(finding)) + 1
        if length <= room and is_news(finding):
            shown.append(finding)
            room -= length
    return shown


def warning(file: str, found: list[Finding]) -> str:
    closing = [_CARRY_ON] * any(it.evidence for it in found) + [_MEND] * any(it.code == NO_SUCH_NAME for it in found)
    return "\n".join([*_sections(one_line(file, 200), found), *closing])


def install_notice(found: list[Finding], blocks: bool) -> str:
    advice = "A write that imports one will be refused until it is proven." if blocks else _CARRY_ON
    return "\n".join([f"{TAG} The command added packages with no current proof:", *map(_line, found), advice])


def denial(file: str, found: list[Finding]) -> str:
    lines = _sections(one_line(file, 200), found)
    unproven = [finding.evidence for finding in found if finding.evidence]
    if any(finding.code == NO_SUCH_NAME for finding in found):
        lines.append(_MEND)
    if not unproven:
        return "\n".join([*lines, "Nothing was written." if found[0].path else "It was not run."])
    name = shell_word(one_line(unproven[0].package.name, 60)) if len(unproven) == 1 else "NAME"
    draft, shape = _HOW_TO_PROVE[unproven[0].package.ecosystem == PYPI]
    by_hand = (
        f"Without the skill: write {DRAFTS}/{draft} ({shape}), then run:"
        f" apiproof record {name} --proof {DRAFTS}/{draft}"
    )
    return "\n".join(
        [
            *lines,
            *([] if all(each.package.installed for each in unproven) else [_NOT_INSTALLED]),
            "Nothing was written. Prove what this code relies on, then make the same change again.",
            *([] if all(map(_replayable, unproven)) else [by_hand]),
            f"If it cannot be proved, stop and tell the user, who can waive it: apiproof skip {name} --reason TEXT",
        ]
    )


def user_notice(file: str, found: list[Finding]) -> str:
    states = (f"{it.package.name} ({one_line(it.evidence.state.reason or '', 60)})" for it in found if it.evidence)
    parts = {
        "imports what has no current proof": ", ".join(states),
        **{what: "; ".join(it.key for it in found if it.code == code) for code, what in _HEADINGS.items()},
    }
    said = "; and ".join(f"{what}: {one_line(listed, 300)}" for what, listed in parts.items() if listed)
    return f"{TAG} {one_line(file, 100)} {said}"


def not_judged(reason: str) -> str:
    return f"{TAG} Imports were not checked: {one_line(reason, 500)}."


def _sections(file: str, found: list[Finding]) -> list[str]:
    shown = shown_of(found)
    sections: dict[str, list[str]] = {}
    for finding in shown:
        sections.setdefault(_HEADINGS.get(finding.code, "adds imports with no current proof"), []).append(
            _line(finding)
        )
    more = [f"…and {len(found) - len(shown)} more."] if len(shown) < len(found) else []
    lines = [line for heading, lines in sections.items() for line in (f"{TAG} {file} {heading}:", *lines)]
    return [*lines, *more, *_absences(shown)]


def _absences(found: list[Finding]) -> list[str]:
    names: dict[str, list[str]] = {}
    for finding in (finding for finding in found if finding.absence):
        names.setdefault(finding.absence, []).append(finding.package.name)
    lines = (f"{one_line(', '.join(each), 120)}: {text[0].lower()}{text[1:]}" for text, each in names.items())
    return fitting(lines, _ABSENCES_LIMIT)


def _line(finding: Finding) -> str:
    return f"- {finding.message}" + ("" if finding.evidence or not finding.path else f" (line {finding.line})")
