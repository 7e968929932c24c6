"""After a shell command: say once if it added a package that is not proven."""

from __future__ import annotations

import os

from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.packages.environments import environments_of
from apiproof.packages.package import THIRD_PARTY, Package
from apiproof.source.code import PYPI
from apiproof.source.imports import Import
from apiproof.source.shell.installs import Install, has_no_api, installs_in
from apiproof.support.documents import at, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.project.project import Project

_FAILURES = ("no matching distribution", "npm error", "err_pnpm", "no solution found", "could not find a")


def answer(event: Event) -> Answer:
    installs = [each for each in installs_in(string(event.arguments.get("command"))) if not has_no_api(each.name)]
    project = event.project_at(event.cwd) if installs else None
    if not project or project.config.problem:
        return SILENCE
    from apiproof.briefing.facts import facts
    from apiproof.gate import wording
    from apiproof.gate.finding import Finding
    from apiproof.gate.waivers import is_skipped, needs_proof
    from apiproof.project.config import BLOCK
    from apiproof.registry.evidence import evidence_for

    found = []
    for install in installs:
        # The event's cwd may already be where the command's `cd` led.
        moved = os.path.realpath(os.path.join(event.cwd, os.path.expanduser(install.folder)))
        folder = moved if os.path.isdir(moved) else event.cwd
        package = environments_of(project).at(install.ecosystem, folder).package(install.name)
        if _was_added(install, package, event, project, folder) and not is_skipped(package, project.config):
            found.append(evidence_for(package, project, folder))
    lacking = (each for each in found if needs_proof(each, project.config))
    unproven = [Finding("", 0, it.state.name, it.package, wording.lack_of_proof(it), it) for it in lacking]
    news = wording.shown_of(unproven, lambda each: event.memory.is_new(f"installed {each.package.key}"))
    notice = wording.install_notice(news, project.config.mode == BLOCK) if news else ""
    known = facts(found, event.memory.is_new, wording.MESSAGE_LIMIT - len(notice))
    return Answer(to_agent="\n\n".join(filter(None, (notice, known))))


def _was_added(install: Install, package: Package, event: Event, project: Project, folder: str) -> bool:
    """Not a workspace's own package, one for another environment, or a failure that a pipe hid."""
    if not project.is_own_code(folder):
        return False
    if not package.installed:
        output = string(at(event.payload, "tool_response", "stdout"))[-4000:].lower()
        is_elsewhere = os.path.isfile(f"{install.prefix}/pyvenv.cfg") and not project.is_own_code(install.prefix)
        if (install.prefix and is_elsewhere) or any(sign in output for sign in _FAILURES):
            return False
    module = package.name.replace("-", "_") if install.ecosystem == PYPI else package.name
    [origin] = environments_of(project).at(install.ecosystem, folder).origins(Import(module, 1), f"{folder}/-")
    return origin.kind == THIRD_PARTY
