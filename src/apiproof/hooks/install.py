"""After an installer's command: say once if it added a package that is not proven."""

from __future__ import annotations

import os

from apiproof.hooks.event import Event, paragraphs
from apiproof.packages.environments import environments_of
from apiproof.packages.package import THIRD_PARTY, Package
from apiproof.project.config import BLOCK
from apiproof.source.code import PYPI
from apiproof.source.imports import Import
from apiproof.source.shell.installs import Install, has_no_api, installs_in
from apiproof.support.documents import at, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.project.project import Project
    from apiproof.registry.evidence import Evidence

_SIGNS_OF_FAILURE = ("no matching distribution", "npm error", "err_pnpm", "no solution found", "could not find a")
_OUTPUT_TAIL = 4000  # characters in which to look for them


def about_added_packages(event: Event) -> str:
    """For the agent: a notice of those that are not proven, and the facts about those with records."""
    installs = [install for install in installs_in(event.command) if not has_no_api(install.name)]
    if not installs:
        return ""
    project = event.project_at(event.cwd)
    if not project or project.config.problem:
        return ""
    from apiproof.briefing.facts import facts
    from apiproof.gate.wording import MESSAGE_LIMIT

    added = _evidence_for_added(installs, event, project)
    notice = _unproven_notice(added, event, project)
    return paragraphs(notice, facts(added, event.memory.mark_if_new_in_context, MESSAGE_LIMIT - len(notice)))


def _evidence_for_added(installs: list[Install], event: Event, project: Project) -> list[Evidence]:
    from apiproof.gate.waivers import is_skipped
    from apiproof.registry.evidence import evidence_for

    added = []
    for install in installs:
        folder = _folder_of(install, event.cwd)
        package = environments_of(project).at(install.ecosystem, folder).package(install.name)
        if _was_added(install, package, event, project, folder) and not is_skipped(package, project.config):
            added.append(evidence_for(package, project, folder))
    return added


def _unproven_notice(added: list[Evidence], event: Event, project: Project) -> str:
    from apiproof.gate import wording
    from apiproof.gate.finding import Finding
    from apiproof.gate.waivers import needs_proof

    def mark_if_new(finding: Finding) -> bool:
        return event.memory.mark_if_new_in_context(f"installed {finding.package.key}")

    findings = []
    for evidence in added:
        if needs_proof(evidence, project.config):
            message = wording.lack_of_proof(evidence)
            findings.append(Finding("", 0, evidence.state.name, evidence.package, message, evidence))
    new_findings = wording.select_findings(findings, mark_if_new)
    if not new_findings:
        return ""
    return wording.install_notice(new_findings, blocks=project.config.mode == BLOCK)


def _folder_of(install: Install, cwd: str) -> str:
    """Where the command's `cd` led. The event's cwd may be that folder already."""
    folder = os.path.realpath(os.path.join(cwd, os.path.expanduser(install.folder)))
    return folder if os.path.isdir(folder) else cwd


def _was_added(install: Install, package: Package, event: Event, project: Project, folder: str) -> bool:
    """Whether the project gained a third-party package. One of a workspace's own packages is none."""
    if not project.is_own_code(folder):
        return False
    if not package.installed and (_is_for_another_environment(install, project) or _has_failed(event)):
        return False
    module = package.name
    if install.ecosystem == PYPI:
        module = module.replace("-", "_")
    any_file = f"{folder}/-"
    [origin] = environments_of(project).at(install.ecosystem, folder).origins(Import(module, 1), any_file)
    return origin.kind == THIRD_PARTY


def _is_for_another_environment(install: Install, project: Project) -> bool:
    if not install.prefix:
        return False
    return os.path.isfile(f"{install.prefix}/pyvenv.cfg") and not project.is_own_code(install.prefix)


def _has_failed(event: Event) -> bool:
    """The exit status does not tell, since a pipe such as `| tail` hides it."""
    output = string(at(event.payload, "tool_response", "stdout"))[-_OUTPUT_TAIL:].lower()
    return any(sign in output for sign in _SIGNS_OF_FAILURE)
