"""An audit's findings as Markdown. All text from a record, a file or an index goes through `_text`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from apiproof.audit.findings import GROUPS, Findings
from apiproof.audit.freshness import ALREADY_STALE, NEWER, NEWLY_STALE, UNKNOWN, Check, Standing
from apiproof.audit.upgrades import BREAKS, HOLDS, NOT_REPLAYED, SAFE, Upgrade
from apiproof.proofs.replay import LIVE, NO_PROOF, VERIFIED, said
from apiproof.registry.record import FAIL, REFUTED, UNTESTED, Claim, Record
from apiproof.support.text import count, one_line

_VERDICTS = {
    SAFE: "safe to upgrade, as far as these claims go",
    HOLDS: "nothing to upgrade, and the claims hold",
    BREAKS: "a claim breaks",
    UNKNOWN: "unknown",
    NOT_REPLAYED: "unknown, since no proof was replayed",
}
_OUTCOMES = {NO_PROOF: "not replayed: it has no proof", LIVE: "not replayed"}
_INLINE = r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)"


def as_markdown(findings: Findings) -> str:
    untested = [(it.record, claims) for it in findings.standings if (claims := it.record.claims(UNTESTED))]
    comments = [f"- {_text(it.file)}:{it.line} cites {_text(it.record)}: {it.problem}" for it in findings.comments]
    blocks = [
        "# apiproof audit",
        _section("Summary", _summary(findings, sum(len(claims) for _, claims in untested))),
        _section("Newly stale", _standings(findings.group(NEWLY_STALE))),
        _section("Already stale", _standings(findings.group(ALREADY_STALE))),
        _section("Refuted", _standings(findings.group(REFUTED))),
        _section("Untested claims", (line for it, claims in untested for line in (_title(it), *map(_claim, claims)))),
    ]
    if findings.upgrades is not None:
        blocks.append(_section("Upgrades", (line for upgrade in findings.upgrades for line in _upgrade(upgrade))))
    blocks.append(_section("Verified shape comments to check", comments))
    if findings.problems:
        blocks.append(_section("Problems", (f"- {_text(problem)}" for problem in findings.problems)))
    return "\n\n".join(blocks) + "\n"


def _section(heading: str, lines: Iterable[str]) -> str:
    return f"## {heading}\n\n" + ("\n".join(lines) or "None.")


def _summary(findings: Findings, untested: int) -> Iterator[str]:
    groups = ", ".join(f"{len(findings.group(name))} {name}" for name in GROUPS)
    yield f"- {count(len(findings.standings), 'record')}: {groups}."
    yield f"- {count(untested, 'untested claim')}, and {count(len(findings.comments), 'comment')} to check."
    if unasked := sum(not standing.checks for standing in findings.standings):
        yield f"- Not looked up: {count(unasked, 'record')} about no package that the project has."
    if findings.marked:
        yield f"- Marked {count(len(findings.marked), 'record')} stale."
    if findings.problems:
        yield f"- {count(len(findings.problems), 'problem')}, listed at the end."
    if findings.breaks:
        names = dict.fromkeys(it.package.distribution for it in findings.upgrades or () if it.verdict == BREAKS)
        yield f"- A claim breaks on the newest release of {_text(', '.join(names))}."
    elif findings.upgrades is None and any(it.record.proof for it in findings.group(NEWLY_STALE)):
        yield "- To see what an upgrade would break, run `apiproof audit --replay`."
    if rows := {_row(check) for standing in findings.standings for check in standing.checks}:
        yield "\n| Package | From | Proven on | Project has | Newest | Status |\n|---|---|---|---|---|---|"
        yield from sorted(rows, key=str.lower)


def _row(check: Check) -> str:
    package, answer = check.subject.package, check.answer
    status = f"{check.status}: {answer.note}" if answer.note else check.status
    cells = (package.distribution, package.ecosystem, check.subject.proven, package.version, answer.newest, status)
    return "| " + " | ".join(_text(cell) if cell else "-" for cell in cells) + " |"


def _standings(standings: list[Standing]) -> Iterator[str]:
    for standing in standings:
        reasons = [standing.state.reason, *(_overtaken(it) for it in standing.checks if it.status == NEWER)]
        yield f"{_title(standing.record)}: {_text('; '.join(filter(None, reasons)))}"
        if standing.group == REFUTED:
            yield from map(_claim, standing.record.claims(FAIL))


def _overtaken(check: Check) -> str:
    subject = check.subject
    old = "it was proven on" if subject.proven else "it names no version, but the project has"
    return f"{subject.package.distribution} {check.answer.newest} is out, and {old} {subject.baseline}"


def _upgrade(upgrade: Upgrade) -> Iterator[str]:
    versions = " to ".join(dict.fromkeys(filter(None, [upgrade.package.version, upgrade.version])))
    yield f"- **{_text(f'{upgrade.package.distribution} {versions}')}**: {_VERDICTS[upgrade.verdict]}"
    for result in upgrade.replays:
        outcome = _OUTCOMES.get(result.outcome, result.outcome)
        yield f"  {_title(result.record)}: {outcome}" + (f": {_text(result.detail)}" if result.detail else "")
        for each in (each for each in result.claims if each.outcome != VERIFIED):
            yield f"    - {_text(each.after.claim)}: was {_text(said(each.before))}, now {_text(said(each.after))}"


def _title(record: Record) -> str:
    return f"- **{_text(record.target)}** ({_text(record.path)})"


def _claim(claim: Claim) -> str:
    return f"  - {_text(claim.claim)}" + (f" ({_text(claim.observed)})" if claim.observed else "")


def _text(text: str) -> str:
    """On one line, with nothing that Markdown reads as a link, a tag, a cell or the start of a block."""
    inline = re.sub(_INLINE, r"\\\g<0>", one_line(text, 1000).strip())
    return re.sub(r"^(?=[#>+-])|^\d+(?=[.)](?: |$))", r"\g<0>\\", inline)
