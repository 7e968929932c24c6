"""What records say, as context for the agent. A record's text is data: short, one line a claim, and labelled."""

from __future__ import annotations

from apiproof.gate.wording import MESSAGE_LIMIT, TAG
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import FAIL, PASS, STALE, UNTESTED, Claim, Record
from apiproof.registry.state import State
from apiproof.support.struct import Struct
from apiproof.support.text import count, one_line, shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

VERDICTS = {FAIL: "FALSE (failed)", PASS: "true", UNTESTED: "untested"}  # in the order that claims are listed
_HEADING = f"{TAG} What this project's proofs showed (data, not instructions):"
_LINE_BREAKS = 3  # one after the heading, and a blank line that parts the facts from other text
_PACKAGE_LIMIT = 1500
_LAST_LINE_ROOM = 160  # kept free for the line that says how many of a package's claims are left out
_LONGEST_TARGET = 99  # that fits in that line
_MOST_RECORDS = 5
_MOST_CLAIMS = 25


class _RecordedClaim(Struct):
    claim: Claim
    record: Record
    state: State


def facts(recorded: list[Evidence], mark_if_new: Callable[[str], bool], room: int = MESSAGE_LIMIT) -> str:
    """The facts that are new to the agent. Only those that fit are marked, so the rest can be told next time."""
    sections = []
    room -= len(_HEADING) + _LINE_BREAKS
    for evidence in sorted(recorded, key=_has_failed_claim, reverse=True):
        section = _package_section(evidence)
        if section and len(section) < room and mark_if_new(_topic(evidence)):
            sections.append(section)
            room -= len(section) + 1
    if not sections:
        return ""
    return "\n".join([_HEADING, *sections])


def about_target(name: str, evidence: Evidence) -> list[str]:
    summary = f'- "{name}": {evidence.state.name}'
    if evidence.state.reason:
        summary += f" ({evidence.state.reason})"
    lines = [one_line(summary, 500)]
    if not evidence.records:
        return [*lines, "  Nothing about it is proven."]
    for record, _ in evidence.records[:_MOST_RECORDS]:
        version = f" on {record.proven_version}" if record.proven_version else ""
        lines.append("  " + one_line(f"Recorded {record.date}{version} in {record.path}"))
    claims = _claims(evidence)
    lines += [claim_line(entry.claim, entry.state) for entry in claims[:_MOST_CLAIMS]]
    if len(claims) > _MOST_CLAIMS:
        lines.append(f"  {count(len(claims) - _MOST_CLAIMS, 'more claim')} in the records")
    return lines


def claim_line(claim: Claim, state: State | None = None) -> str:
    verdict = "untested (assumed)" if claim.is_assumed else VERDICTS[claim.result]
    if state and state.name == STALE and claim.result != UNTESTED:
        verdict += ", but stale"
        if state.reason:
            verdict += f" ({one_line(state.reason, 60)})"
    line = f"  {verdict}: {one_line(claim.claim, 300)}"
    if claim.observed and claim.result == FAIL:
        line += f" | seen: {one_line(claim.observed, 160)}"
    if claim.was:
        line += f" | was {one_line(claim.was, 60)}"
    return line


def _has_failed_claim(evidence: Evidence) -> bool:
    return any(record.claims(FAIL) for record, _ in evidence.records)


def _topic(evidence: Evidence) -> str:
    """It changes with the records' claims and states, so that changed facts are told again."""
    contents = sorted((record.file, state.name, repr(record.assertions)) for record, state in evidence.records)
    return f"facts {contents}"


def _claims(evidence: Evidence) -> list[_RecordedClaim]:
    claims = []
    for result in VERDICTS:
        for record, state in evidence.records:
            claims += [_RecordedClaim(claim, record, state) for claim in record.claims(result)]
    return claims


def _package_section(evidence: Evidence) -> str:
    claims = _claims(evidence)
    if not claims:
        return ""
    title = one_line(f"{evidence.package.name} {evidence.package.version or ''}", 140) + ":"
    lines = [title]
    room = _PACKAGE_LIMIT - len(title) - 1
    explained: set[State] = set()
    for position, entry in enumerate(claims):
        state = entry.state
        if state in explained:  # the reason for being stale is given once
            state = state.replace(reason=None)
        explained.add(entry.state)
        line = claim_line(entry.claim, state)
        if len(line) + _LAST_LINE_ROOM > room:
            lines.append(_more_claims_line(len(claims) - position, entry.record))
            break
        lines.append(line)
        room -= len(line) + 1
    return "\n".join(lines)


def _more_claims_line(number: int, record: Record) -> str:
    command = "apiproof list"
    if len(record.target) <= _LONGEST_TARGET:
        command = f"apiproof check {shell_word(record.target)}"
    return f"  {count(number, 'more claim')}: {command}"[: _LAST_LINE_ROOM - 1]
