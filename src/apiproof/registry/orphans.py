"""Records of packages that nothing imports."""

from __future__ import annotations

import re
from collections.abc import Sequence

from apiproof.packages.environments import environments_of
from apiproof.packages.node.specifiers import is_built_in
from apiproof.packages.package import Package, canonical
from apiproof.packages.python import stdlib
from apiproof.packages.scan import Skipped, scan
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import Covered, Record
from apiproof.source.code import NPM, PYPI
from apiproof.source.shell.installs import has_no_api

# What a record with no package is most often about, though an index may have a namesake.
_NO_PACKAGES = """
apt awk aws az bash brew bun cargo claude cmake codex cron curl deno docker ffmpeg gcc gcloud gemini gh git github
gitlab go gpg grep helm http https java javascript jq kimi kubectl linux macos make mysql nginx node npm npx openssl
pnpm postgres postgresql psql python rest rg ripgrep rsync rust sed sh shell sql sqlite ssh systemd tar terraform the
tmux unix wget windows yarn yq zsh
"""
_NO_LIBRARY = r"(?i)://|\b(?:https?|rest|graphql|web)\b.*\bapi\b|\b(?:cli|command|endpoints?|GET /|POST /)"
_HOST = r"\.(?:com|io|org|net|ai|dev)\b"


def orphans(project: Project, scope: Sequence[str], skipped: Skipped) -> list[Record]:
    """Any import counts, also of types alone or of the project's own module of that name."""
    packages: dict[str, Package] = {}
    modules = set()
    for _, origins in scan(project, scope, skipped):
        for origin in origins:
            if origin.package:
                packages[origin.package.key + origin.package.name] = origin.package
            else:
                modules.add(origin.statement.module.partition(".")[0])
    registry = registry_of(project)
    used = {record.file for package in packages.values() for record in registry.covering(package)}
    used.update(record.file for record in registry.named(modules))
    return [record for record in registry.all() if record.file not in used and _is_for_importing(record, project)]


def _is_for_importing(record: Record, project: Project) -> bool:
    if record.is_about_no_package:
        return False
    return any(_is_a_library(covered, record.target, project) for covered in record.covers)


def _is_a_library(covered: Covered, target: str, project: Project) -> bool:
    """With only a target's first word to go by, it is taken for a package unless it reads as something else."""
    names = [name for ecosystem in (PYPI, NPM) for name in covered.spellings(ecosystem)]
    present = [
        it for name in names for it in environments_of(project).packages_anywhere(name, covered.ecosystem, project.root)
    ]
    top = covered.name.partition(".")[0].lower()
    if top in stdlib.ALWAYS | stdlib.SOMETIMES and covered.ecosystem != NPM:
        return False
    if has_no_api(covered.name) or top.startswith(("pytest-", "hatchling")):
        return not present and not covered.guessed  # a tool is in use for as long as the project has it
    if not covered.guessed:
        return True
    is_tool = top in _NO_PACKAGES.split() or top.startswith(("claude-", "git-", "docker-", "github-"))
    if any(canonical(package.distribution) == canonical(top) for package in present):
        return True
    return not (
        is_tool or is_built_in(covered.name) or re.search(_NO_LIBRARY, target) or re.search(_HOST, covered.name)
    )
