"""After a shell command: say once if it added a package that is not proven."""

from __future__ import annotations

import os

from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.source.installs import Install, installs_in
from apiproof.support.documents import string


def answer(event: Event) -> Answer:
    installs = [each for each in installs_in(string(event.arguments.get("command"))) if not _has_no_api(each)]
    project = event.project_at(event.cwd) if installs else None
    if not project or project.config.problem:
        return SILENCE
    from apiproof.gate import wording
    from apiproof.gate.facts import facts
    from apiproof.gate.waivers import is_skipped, needs_proof
    from apiproof.project.config import BLOCK
    from apiproof.registry.evidence import evidence_for

    found = []
    for install in installs:
        # The event's cwd may already be where the command's `cd` led.
        moved = os.path.realpath(os.path.join(event.cwd, os.path.expanduser(install.folder)))
        folder = moved if os.path.isdir(moved) else event.cwd
        package = project.resolver(install.ecosystem, folder).package(install.name)
        if project.is_own_code(folder) and not is_skipped(package, project.config):
            found.append(evidence_for(package, project, folder))
    unproven = [each for each in found if needs_proof(each, project.config)]
    news = wording.fitting(unproven, lambda each: event.memory.is_new(f"installed {each.package.key}"))
    notice = wording.install_notice(news, project.config.mode == BLOCK) if news else ""
    known = facts(found, event.memory.is_new, wording.MESSAGE_LIMIT - len(notice))
    return Answer(to_agent="\n\n".join(filter(None, (notice, known))))


def _has_no_api(install: Install) -> bool:
    """Type stubs, and the installers' own parts."""
    name = install.name.lower()
    return name in ("pip", "setuptools", "wheel", "uv") or name.startswith(("@types/", "types-")) or "-stubs" in name
