"""How findings are put to the agent and to the user."""

from __future__ import annotations

from apiproof.gate.finding import BAD_ARGUMENTS, NO_SUCH_NAME, RULE, Finding, Gap
from apiproof.packages.package import Package
from apiproof.project.root import DRAFTS
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import IN_CONFLICT, REFUTED, STALE, Record
from apiproof.registry.state import State, verify_command
from apiproof.source.code import NPM, PYPI
from apiproof.support.text import fitting, one_line, shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

TAG = "[apiproof]"
PARTLY_CHECKED = "Calls were only partly checked"

# In characters.
MESSAGE_LIMIT = 4000
START_LIMIT = 1700  # with the skills' descriptions, the plugin then costs an idle context under 3,000 characters
_FINDINGS_LIMIT = 2300
_INSTALL_ADVICE_LIMIT = 500
_DEPRECATIONS_LIMIT = 900
_CALL_MESSAGE_LIMIT = 400

_HEADINGS = {
    NO_SUCH_NAME: "uses what the installed version does not have",
    BAD_ARGUMENTS: "has a call that the installed version will refuse",
    RULE: "breaks a rule of this project",
}
_UNPROVEN_HEADING = "adds imports with no current proof"
_ONLY_A_WARNING = "This is only a warning. Prove what the task depends on and you are unsure of; otherwise carry on."
_FIX_THE_NAME = (
    "Use what this version has. If a line is meant for another version, end it with the comment: apiproof: ignore"
)
_INSTALL_FIRST = "To prove a package, add the dependency first. If it is to be your own module, write that first."
_PROOF_FILES = {PYPI: "proof.py", NPM: "proof.mjs"}
_PROOF_SHAPES = {
    PYPI: "a pytest file with one test per claim, the claim in its docstring",
    NPM: "a node:test file with one test per claim, the claim as its name",
}


def label(package: Package) -> str:
    return f'"{one_line(package.name, 100)}" {one_line(package.version or "", 40)}'.rstrip()


def call_message(package: Package, description: str, advice: str, about: str) -> str:
    message = one_line(f"{label(package)}: {description}. {advice}", _CALL_MESSAGE_LIMIT)
    if not about:
        return message
    is_plain = about.replace("/", "").replace("@", "").replace(".", "").replace("-", "").isidentifier()
    return f"{message.removesuffix('.')}. See: apiproof about {one_line(about, 200) if is_plain else shell_word(about)}"


def finding_line(evidence: Evidence) -> str:
    return f"- {lack_of_proof(evidence)}"


def lack_of_proof(evidence: Evidence) -> str:
    reason = evidence.state.reason
    if _is_in_conflict(evidence):
        return f"{label(evidence.package)}: {reason}"
    if evidence.state.name == REFUTED:
        reason = f"refuted, {reason}"
    return f"{label(evidence.package)}: {reason}. {remedy(evidence)}"


def remedy(evidence: Evidence) -> str:
    if _is_in_conflict(evidence):
        return ""
    if command := _command_that_renews(evidence):
        return f"Run: {command}"
    target = evidence.package.name
    if evidence.records:
        best_record, _ = evidence.records[0]
        target = best_record.target
    return f"Run {explore_command(target)}."


def is_renewable(record: Record, state: State) -> bool:
    """Whether replaying its proof would be enough, so that no new proof has to be written."""
    return state.name == STALE and record.is_replayable


def _command_that_renews(evidence: Evidence) -> str | None:
    for record, state in evidence.records:
        if is_renewable(record, state):
            return renewal_command(record, state)
    return None


def _is_in_conflict(evidence: Evidence) -> bool:
    """The reason then ends with the command that settles it."""
    return not evidence.records and IN_CONFLICT in (evidence.state.reason or "")


def explore_command(target: str) -> str:
    return f"/apiproof:explore-api {shell_word(target)}"


def replay_command(*records: Record) -> str:
    return verify_command([record.target for record in records], update=True)


def renewal_command(record: Record, state: State) -> str:
    """Writing this machine's version into the record would make it stale for teammates who have the recorded one."""
    is_enough_here = state.is_for_another_version and record.has_valid_receipt
    return verify_command([record.target], update=not is_enough_here)


def select_findings(findings: list[Finding], mark_if_new: Callable[[Finding], bool] | None = None) -> list[Finding]:
    """As many as one message has room for. Only those that fit are marked, so the rest can be told next time."""
    selected = []
    room = _FINDINGS_LIMIT
    for finding in findings:
        length = len(_bullet(finding)) + 1
        if length <= room and (mark_if_new is None or mark_if_new(finding)):
            selected.append(finding)
            room -= length
    return selected


def warning(subject: str, findings: list[Finding]) -> str:
    """For the agent. `subject` is the file or the command."""
    lines = _report(subject, findings)
    if any(finding.evidence for finding in findings):
        lines.append(_ONLY_A_WARNING)
    if _has_wrong_call(findings):
        lines.append(_FIX_THE_NAME)
    return "\n".join(lines)


def denial(subject: str, findings: list[Finding]) -> str:
    """For the agent. It ends with what resolves it, so that it is no dead end."""
    lines = _report(subject, findings)
    if _has_wrong_call(findings):
        lines.append(_FIX_THE_NAME)
    unproven = [finding.evidence for finding in findings if finding.evidence]
    if unproven:
        lines += _how_to_prove(unproven)
    elif findings[0].path:
        lines.append("Nothing was written.")
    else:
        lines.append("It was not run.")
    return "\n".join(lines)


def install_notice(findings: list[Finding], blocks: bool) -> str:
    lines = [f"{TAG} The command installed packages with no current proof:"]
    lines += [_bullet(finding) for finding in findings]
    if blocks:
        lines.append("A write that imports one will be denied until it is proven.")
    else:
        lines.append(_ONLY_A_WARNING)
    return "\n".join(lines)


def user_notice(subject: str, findings: list[Finding]) -> str:
    """One line, where the agent gets a `warning`."""
    unproven = []
    for finding in findings:
        if finding.evidence:
            unproven.append(f"{finding.package.name} ({one_line(finding.evidence.state.reason or '', 60)})")
    clauses = []
    if unproven:
        clauses.append(f"imports what has no current proof: {one_line(', '.join(unproven), 300)}")
    for code, heading in _HEADINGS.items():
        if keys := [finding.key for finding in findings if finding.code == code]:
            clauses.append(f"{heading}: {one_line('; '.join(keys), 300)}")
    return f"{TAG} {one_line(subject, 100)} {'; and '.join(clauses)}"


def deprecation_notice(subject: str, findings: Sequence[Finding], mark_if_new: Callable[[str], bool]) -> str:
    """For the agent, which hears of each deprecated name once. Empty if there is nothing new."""
    lines = []
    room = _DEPRECATIONS_LIMIT
    for finding in findings:
        line = f"  {finding.message} (at line {finding.line})"
        if len(line) < room and mark_if_new(f"deprecated {finding.key}"):
            lines.append(line)
            room -= len(line) + 1
    if not lines:
        return ""
    heading = f"{TAG} {one_line(subject, 200)} uses what is deprecated. It still works; in new code, prefer the advice:"
    return "\n".join([heading, *lines])


def partly_checked(gap: Gap) -> str:
    return f"{PARTLY_CHECKED}: {one_line(gap.reason, 500)}"


def _has_wrong_call(findings: list[Finding]) -> bool:
    return any(finding.is_wrong_call for finding in findings)


def _how_to_prove(unproven: list[Evidence]) -> list[str]:
    package = unproven[0].package
    name = shell_word(one_line(package.name, 60)) if len(unproven) == 1 else "NAME"
    lines = []
    if not all(evidence.package.installed for evidence in unproven):
        lines.append(_INSTALL_FIRST)
    lines.append("Nothing was written. Prove what this code relies on, then make the same change again.")
    if not all(_command_that_renews(evidence) or _is_in_conflict(evidence) for evidence in unproven):
        draft = f"{DRAFTS}/{_PROOF_FILES[package.ecosystem]}"
        shape = _PROOF_SHAPES[package.ecosystem]
        lines.append(f"Without the skill: write {draft} ({shape}), then run: apiproof record {name} --proof {draft}")
    lines.append(f"If it cannot be proved, stop and tell the user, who can skip it: apiproof skip {name} --reason TEXT")
    return lines


def _report(subject: str, findings: list[Finding]) -> list[str]:
    """The findings that fit, under a heading for each kind."""
    shown = select_findings(findings)
    bullets_by_heading: dict[str, list[str]] = {}
    for finding in shown:
        heading = _HEADINGS.get(finding.code, _UNPROVEN_HEADING)
        bullets_by_heading.setdefault(heading, []).append(_bullet(finding))
    lines = []
    for heading, bullets in bullets_by_heading.items():
        lines.append(f"{TAG} {one_line(subject, 200)} {heading}:")
        lines += bullets
    if len(shown) < len(findings):
        lines.append(f"…and {len(findings) - len(shown)} more.")
    return lines + _install_advice_lines(shown)


def _install_advice_lines(findings: list[Finding]) -> list[str]:
    """Packages that get the same advice share a line."""
    names_by_advice: dict[str, list[str]] = {}
    for finding in findings:
        if finding.install_advice:
            names_by_advice.setdefault(finding.install_advice, []).append(finding.package.name)
    lines = []
    for advice, names in names_by_advice.items():
        lines.append(f"{one_line(', '.join(names), 120)}: {advice[0].lower()}{advice[1:]}")
    return fitting(lines, _INSTALL_ADVICE_LIMIT)


def _bullet(finding: Finding) -> str:
    """A lack of proof is about the whole package, and a command has no lines, so neither gets a line number."""
    if finding.evidence or not finding.path:
        return f"- {finding.message}"
    return f"- {finding.message} (line {finding.line})"
