"""Round an installer's command: tell the agent which existing lines the new versions break."""

from __future__ import annotations

from contextlib import suppress

from apiproof.gate.baseline import Baseline, Breakage, VersionChange, baseline_of, breakage_since, version_changes
from apiproof.gate.finding import Finding
from apiproof.gate.survey import Survey
from apiproof.gate.wording import TAG
from apiproof.hooks.event import Event
from apiproof.hooks.memory import before_command
from apiproof.hooks.notices import tell
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.project.shortfall import Shortfall
from apiproof.source.shell.installs import InstallerCall
from apiproof.support import cache, files
from apiproof.support.budget import Budget
from apiproof.support.errors import OutOfTime, Undecided
from apiproof.support.text import count, fitting, listed, one_line

_PATIENCE = 2  # seconds that a command waits for files that reach a package only through the project's own modules
_FINDINGS_LIMIT = 3000  # characters
_MOST_PLACES = 8  # shown for one cause
_FULL_CHECK = "To check every line, run `apiproof gate --only calls`. `apiproof impact --since HEAD` also runs imports."
_CUT_SHORT = Shortfall(
    "hooks",
    "Lines that an install broke may have been missed",
    "the check was cut short",
    "Run: apiproof gate --only calls",
)


def before_installer(calls: list[InstallerCall], event: Event) -> None:
    project = event.project_at(event.cwd)
    if not project or project.config.problem or not project.config.check_names:
        return
    ecosystems = {call.ecosystem for call in calls}
    survey = Survey(project, ecosystems, event.budget)
    with suppress(OutOfTime, Undecided):  # the baseline shows how far it got
        survey.find_sources()
        likely_keys = _likely_to_move(calls, survey.imported_keys)
        # Adding a package seldom moves another, so that command is not kept waiting for a checker.
        survey.check(likely_keys, with_checker=bool(likely_keys), patience=Budget(_PATIENCE))
    baseline = baseline_of(survey, project, ecosystems)
    cache.keep(event.memory.path(before_command(event.command)), baseline.fields())


def after_installer(event: Event) -> str:
    """For the agent. Empty if no version that the code uses has changed, or every line still holds."""
    saved_at = event.memory.path(before_command(event.command))
    fields = cache.load(saved_at)
    files.remove(saved_at)
    if not fields:
        return ""
    baseline = Baseline(**fields)
    project = Project(baseline.root)
    changes = version_changes(baseline, project)
    if not changes:
        if baseline.has_all_sources:
            return ""
        tell(event, _CUT_SHORT)
        return f"{TAG} The check for lines that this command broke was cut short. {_FULL_CHECK}"
    survey = Survey(project, baseline.ecosystems, event.budget)
    with suppress(OutOfTime, Undecided):
        survey.find_sources()
        survey.check({change.package.key for change in changes}, with_checker=bool(baseline.in_full))
    breakage = breakage_since(baseline, survey)
    if breakage.partly_checked or not baseline.has_all_sources:
        tell(event, _CUT_SHORT)
    return _notice(changes, breakage, baseline, project)


def _likely_to_move(calls: list[InstallerCall], imported_keys: set[str]) -> set[str]:
    """Those that the command names. One that names none may move any."""
    keys: set[str] = set()
    for call in calls:
        if not call.installs:
            return imported_keys
        keys.update(Package(install.ecosystem, install.name, install.name).key for install in call.installs)
    return keys & imported_keys


def _notice(changes: list[VersionChange], breakage: Breakage, baseline: Baseline, project: Project) -> str:
    lines = []
    if breakage.findings:
        lines.append("These lines held before it, and no longer do:")
        lines += _bullets(breakage.findings, project)
        lines.append("Mend them, or go back to the old version.")
    if not baseline.has_all_sources:
        lines.append("The check was cut short: not every file was read.")
    elif breakage.partly_checked:
        lines.append(f"The check was cut short: it did not finish {count(breakage.partly_checked, 'file')}.")
    if not lines:
        return ""
    changed = one_line(", ".join(map(_describe, changes)), 400)
    return "\n".join([f"{TAG} The command changed {changed}.", *lines, _FULL_CHECK])


def _describe(change: VersionChange) -> str:
    return f"{change.package.distribution} from {change.package.version} to {change.new_version or 'not installed'}"


def _bullets(findings: list[Finding], project: Project) -> list[str]:
    """One for each cause."""
    places_by_message: dict[str, list[str]] = {}
    for finding in findings:
        place = f"{one_line(project.relative(finding.path), 200)}:{finding.line}"
        places_by_message.setdefault(finding.message, []).append(place)
    bullets = [f"- {listed(places, _MOST_PLACES)}: {message}" for message, places in places_by_message.items()]
    shown = fitting(bullets, _FINDINGS_LIMIT)
    if len(shown) < len(bullets):
        shown.append(f"…and {count(len(bullets) - len(shown), 'more cause')}.")
    return shown
