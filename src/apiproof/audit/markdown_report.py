"""An audit's findings as Markdown. All text from a record, a file or an index goes through `_escape`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from apiproof.audit.comments import OutdatedComment, RecordProblem
from apiproof.audit.findings import Findings
from apiproof.audit.freshness import AuditedPackage, AuditedRecord, Freshness, ReleaseStatus
from apiproof.audit.upgrades import Upgrade, Verdict
from apiproof.proofs.replay import LIVE, NO_PROOF, VERIFIED, Replay, describe_result
from apiproof.registry.record import FAIL, UNTESTED, Claim, Record
from apiproof.support.markdown_text import escape as _escape
from apiproof.support.text import count, listed

_MOST_PLACES = 20
_VERDICT_WORDING = {
    Verdict.NOTHING_FOUND: "nothing found in these claims, or in the project's imports and calls",
    Verdict.HOLDS: "nothing to upgrade, and the claims hold",
    Verdict.BREAKS: "it breaks the project's code",
    Verdict.UNKNOWN: "unknown",
    Verdict.NOT_REPLAYED: "unknown, since no proof was replayed",
}
_FRESHNESS_WORDING = {Freshness.NEWLY_STALE: "with a newer release"}
_PROBLEM_WORDING = {RecordProblem.NEWLY_STALE: "a newer release exists"}
_OUTCOME_WORDING = {NO_PROOF: "not replayed: it has no proof", LIVE: "not replayed"}


def as_markdown(findings: Findings) -> str:
    blocks = [
        "# apiproof audit",
        _section("Summary", [*_summary(findings), *_package_table(findings.records)]),
        _section("A newer release exists", _record_lines(findings.records_that_are(Freshness.NEWLY_STALE))),
        _section("Already stale", _record_lines(findings.records_that_are(Freshness.ALREADY_STALE))),
        _section("Refuted", _record_lines(findings.records_that_are(Freshness.REFUTED))),
        _section("Untested claims", _untested_lines(findings.records)),
    ]
    if findings.upgrades is not None:
        blocks.append(_section("Upgrades", _upgrade_lines(findings.upgrades)))
    blocks.append(_section("Verified shape comments to check", _comment_lines(findings.comments)))
    if findings.problems:
        blocks.append(_section("Problems", [f"- {_escape(problem)}" for problem in findings.problems]))
    return "\n\n".join(blocks) + "\n"


def _section(heading: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines) or "None."
    return f"## {heading}\n\n{body}"


def _summary(findings: Findings) -> Iterator[str]:
    totals = []
    for freshness in Freshness:
        totals.append(
            f"{len(findings.records_that_are(freshness))} {_FRESHNESS_WORDING.get(freshness, freshness.value)}"
        )
    yield f"- {count(len(findings.records), 'record')}: {', '.join(totals)}."
    untested = sum(len(audited.record.claims(UNTESTED)) for audited in findings.records)
    yield f"- {count(untested, 'untested claim')}, and {count(len(findings.comments), 'comment')} to check."
    if not_looked_up := [audited for audited in findings.records if not audited.packages]:
        yield f"- Not looked up: {count(len(not_looked_up), 'record')} about no package that the project has."
    if findings.marked_files:
        yield f"- Marked {count(len(findings.marked_files), 'record')} stale."
    if findings.problems:
        yield f"- {count(len(findings.problems), 'problem')}, listed at the end."
    if findings.breaking_upgrades:
        names = dict.fromkeys(upgrade.package.distribution for upgrade in findings.breaking_upgrades)
        yield f"- Something breaks on the newest release of {_escape(', '.join(names))}."
    elif findings.upgrades is None and _has_proofs_to_replay(findings):
        yield "- To see what an upgrade would break, run `apiproof audit --replay`."


def _has_proofs_to_replay(findings: Findings) -> bool:
    return any(audited.record.proof for audited in findings.records_that_are(Freshness.NEWLY_STALE))


def _package_table(records: list[AuditedRecord]) -> list[str]:
    rows = set()
    for audited in records:
        for package in audited.packages:
            rows.add(_package_row(package))
    if not rows:
        return []
    header = ["| Package | From | Proven on | Project has | Newest | Status |", "|---|---|---|---|---|---|"]
    return ["", *header, *sorted(rows, key=str.lower)]


def _package_row(audited: AuditedPackage) -> str:
    package = audited.recorded.package
    status = audited.status.value
    if audited.releases.note:
        status += f": {audited.releases.note}"
    versions = (audited.recorded.proven_version, package.version, audited.releases.newest)
    cells = [_cell(text) for text in (package.distribution, package.ecosystem, *versions, status)]
    return f"| {' | '.join(cells)} |"


def _cell(text: str | None) -> str:
    return _escape(text) if text else "-"


def _record_lines(records: list[AuditedRecord]) -> Iterator[str]:
    for audited in records:
        yield f"{_record_bullet(audited.record)}: {_escape('; '.join(_reasons(audited)))}"
        if audited.freshness is Freshness.REFUTED:
            for claim in audited.record.claims(FAIL):
                yield _claim_bullet(claim)


def _reasons(audited: AuditedRecord) -> Iterator[str]:
    if audited.state.reason:
        yield audited.state.reason
    for package in audited.packages:
        if package.status is ReleaseStatus.NEWER_RELEASE:
            yield _describe_newer_release(package)


def _describe_newer_release(audited: AuditedPackage) -> str:
    recorded = audited.recorded
    news = f"{recorded.package.distribution} {audited.releases.newest} is out"
    if recorded.proven_version:
        return f"{news}, and it was proven on {recorded.proven_version}"
    return f"{news}, and it names no version, but the project has {recorded.package.version}"


def _untested_lines(records: list[AuditedRecord]) -> Iterator[str]:
    for audited in records:
        if claims := audited.record.claims(UNTESTED):
            yield _record_bullet(audited.record)
            for claim in claims:
                yield _claim_bullet(claim)


def _upgrade_lines(upgrades: list[Upgrade]) -> Iterator[str]:
    for upgrade in upgrades:
        title = f"{upgrade.package.distribution} {_version_change(upgrade)}"
        verdict = "a claim breaks" if upgrade.breaks_a_claim else _VERDICT_WORDING[upgrade.verdict]
        yield f"- **{_escape(title)}**: {verdict}"
        for result in upgrade.replays:
            yield from _replay_lines(result)
        for broken in upgrade.code.broken_lines:
            yield f"  - {_escape(f'{broken.file}:{broken.line}: {broken.message}')}"
        for gap in upgrade.code.gaps:
            yield f"  - Not checked: {_escape(gap)}"


def _version_change(upgrade: Upgrade) -> str:
    current, target = upgrade.package.version, upgrade.target_version
    if current and target and current != target:
        return f"{current} to {target}"
    return current or target or ""


def _replay_lines(result: Replay) -> Iterator[str]:
    outcome = _OUTCOME_WORDING.get(result.outcome, result.outcome)
    if result.detail:
        outcome += f": {_escape(result.detail)}"
    yield f"  {_record_bullet(result.record)}: {outcome}"
    for comparison in result.claims:
        if comparison.outcome != VERIFIED:
            before, after = _escape(describe_result(comparison.before)), _escape(describe_result(comparison.after))
            yield f"    - {_escape(comparison.after.claim)}: was {before}, now {after}"
            if comparison.places:
                yield f"      - Used at: {_escape(listed(comparison.places, _MOST_PLACES))}"
    if result.importers:
        yield f"    - Imported by: {_escape(listed(result.importers, _MOST_PLACES))}"


def _comment_lines(comments: list[OutdatedComment]) -> Iterator[str]:
    for outdated in comments:
        comment = outdated.comment
        problem = _PROBLEM_WORDING.get(outdated.problem, outdated.problem.value)
        yield f"- {_escape(comment.file)}:{comment.line} cites {_escape(comment.record_path)}: {problem}"


def _record_bullet(record: Record) -> str:
    return f"- **{_escape(record.target)}** ({_escape(record.path)})"


def _claim_bullet(claim: Claim) -> str:
    if claim.observed:
        return f"  - {_escape(claim.claim)} ({_escape(claim.observed)})"
    return f"  - {_escape(claim.claim)}"
