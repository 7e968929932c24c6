"""Records of packages that nothing imports."""

from __future__ import annotations

import re
from collections.abc import Sequence

from apiproof.packages.environments import ECOSYSTEMS, environments_of
from apiproof.packages.node.specifiers import is_built_in
from apiproof.packages.package import Package, canonical
from apiproof.packages.python import stdlib
from apiproof.packages.scan import Skipped, scan
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import Covered, Record
from apiproof.source.code import NPM
from apiproof.source.shell.installs import has_no_api

# A target that starts with one of these words is seldom about a package, though an index may have one of that name.
_NOT_PACKAGES = """
apt awk aws az bash brew bun cargo claude cmake codex cron curl deno docker ffmpeg gcc gcloud gemini gh git github
gitlab go gpg grep helm http https java javascript jq kimi kubectl linux macos make mysql nginx node npm npx openssl
pnpm postgres postgresql psql python rest rg ripgrep rsync rust sed sh shell sql sqlite ssh systemd tar terraform the
tmux unix wget windows yarn yq zsh
"""
_PROGRAM_PREFIXES = ("claude-", "git-", "docker-", "github-")
_SERVICE_OR_COMMAND = r"(?i)://|\b(?:https?|rest|graphql|web)\b.*\bapi\b|\b(?:cli|command|endpoints?|GET /|POST /)"
_HOST_NAME = r"\.(?:com|io|org|net|ai|dev)\b"


def orphans(project: Project, scope: Sequence[str], skipped: Skipped) -> list[Record]:
    """Any import keeps a record in use, even one of types alone or of the project's own module of that name."""
    in_use = {record.file for record in _records_in_use(project, scope, skipped)}
    unused = [record for record in registry_of(project).all() if record.file not in in_use]
    return [record for record in unused if _expects_an_import(record, project)]


def _records_in_use(project: Project, scope: Sequence[str], skipped: Skipped) -> list[Record]:
    packages: dict[tuple[str, str], Package] = {}
    other_modules = set()
    for _, origins in scan(project, scope, skipped):
        for origin in origins:
            if origin.package:
                packages[origin.package.key, origin.package.name] = origin.package
            else:
                other_modules.add(origin.statement.module.partition(".")[0])
    registry = registry_of(project)
    records = registry.named(other_modules)
    for package in packages.values():
        records += registry.covering(package)
    return records


def _expects_an_import(record: Record, project: Project) -> bool:
    if record.is_about_no_package:
        return False
    return any(_is_a_library(covered, record.target, project) for covered in record.covers)


def _is_a_library(covered: Covered, target: str, project: Project) -> bool:
    """With only a target's first word to go by, it is taken for a package unless it reads as something else."""
    present = _present_packages(covered, project)
    top_name = covered.name.partition(".")[0].lower()
    if top_name in stdlib.ALWAYS | stdlib.SOMETIMES and covered.ecosystem != NPM:
        return False
    if has_no_api(covered.name) or top_name == "hatchling":
        return not present and not covered.guessed  # a tool is in use for as long as the project has it
    if not covered.guessed:
        return True
    if any(canonical(package.distribution) == canonical(top_name) for package in present):
        return True
    if top_name in _NOT_PACKAGES.split() or top_name.startswith(_PROGRAM_PREFIXES) or is_built_in(covered.name):
        return False
    return not re.search(_SERVICE_OR_COMMAND, target) and not re.search(_HOST_NAME, covered.name)


def _present_packages(covered: Covered, project: Project) -> list[Package]:
    packages = []
    for ecosystem in ECOSYSTEMS:
        for name in covered.spellings(ecosystem):
            packages += environments_of(project).packages_anywhere(name, covered.ecosystem, project.root)
    return packages
