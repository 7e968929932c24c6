"""All that the first phase of explore-api can have computed for it."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from apiproof.briefing.facts import VERDICTS, claim_line
from apiproof.cli.options import folder_option, json_option
from apiproof.cli.output import note_skipped, print_json
from apiproof.gate.wording import replay_command
from apiproof.mirror import catalog
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.packages.usage import Usage, usages
from apiproof.project.project import Project
from apiproof.project.root import DRAFTS
from apiproof.proofs.proof import chosen_folder, package_folder
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import STALE, Record, first_word, slug
from apiproof.registry.state import state_of
from apiproof.registry.view import as_json
from apiproof.source.code import NPM, PYPI
from apiproof.support.text import count, one_line

_MOST_FILES = 10


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help='a package, and what about it: "httpx query params"')
    folder_option(parser)
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    used = usages(project, note_skipped)
    found = _packages(options.target, chosen_folder(project, options.folder), used, project)
    registry = registry_of(project)
    own = registry.find(options.target)
    related = [record for package, _ in found for record in registry.covering(package)]
    related += registry.named([first_word(options.target).name])
    known = list(dict.fromkeys([own, *related] if own else related))
    suffix = ".mjs" if ({it.ecosystem for it, _ in found} or {it.package.ecosystem for it in used}) == {NPM} else ".py"
    report = {
        "records": [as_json(record, state_of(record, project)) for record in known],
        "packages": [_place(package, folder, used, project) for package, folder in found],
        "docs": [asdict(mirror) for mirror in catalog.matching(project.root, options.target)],
        "draft": os.path.relpath(f"{project.root}/{DRAFTS}/{slug(options.target)[:60] or 'proof'}{suffix}"),
    }
    if options.json:
        print_json(report)
    else:
        word = first_word(options.target).name.lower()
        alike = sorted({use.package.name for use in used if word[2:] and word in use.package.name.lower()})
        _print(report, own, known, alike[:5], project)
    return 0


def _packages(target: str, folder: str, used: list[Usage], project: Project) -> list[tuple[Package, str]]:
    """The installed packages that the target's words name, each with a folder that has it."""
    found: dict[tuple[str, str | None], tuple[Package, str]] = {}
    for word in map(first_word, target.split()):
        names = ((name, each) for each in (PYPI, NPM) for name in word.spellings(each) if name)
        here = [found for name, each in names for found in environments_of(project).locate(name, each, folder)]
        users = (use for use in used if word.is_about(use.package))
        elsewhere = [(use.package, package_folder(project, use.folder(project))) for use in users]
        for package, place in (pair for pair in here + elsewhere if pair[0].installed):
            found.setdefault((package.key, package.version), (package, place))
    return list(found.values())


def _place(package: Package, folder: str, used: list[Usage], project: Project) -> dict[str, Any]:
    sources = environments_of(project).at(package.ecosystem, folder).sources(package)
    return {
        "name": package.distribution,
        "ecosystem": package.ecosystem,
        "version": package.version,
        "source": [os.path.relpath(path) if path.startswith(project.top) else path for path in sources],
        "folder": project.relative(folder),
        "files": [file for use in used if use.package.key == package.key for file in use.files],
    }


def _print(report: dict[str, Any], own: Record | None, known: list[Record], alike: list[str], project: Project) -> None:
    lines = [] if own else ["This target has no record."]
    for record in known[:_MOST_FILES]:
        state = state_of(record, project)
        reason = f" ({state.reason})" if state.reason else ""
        lines.append(
            f'{"Its record" if record == own else "Related"}: "{record.target}" is {state.name}{reason}: {record.path}'
        )
        lines += [claim_line(claim) for result in VERDICTS for claim in record.claims(result)]
        if record.proof:
            lines.append(f"  Proof: {record.proof.path}")
        if state.name == STALE and record.is_replayable:
            lines.append(f"  Replay it: {replay_command(record)}")
    for package in report["packages"]:
        files = package["files"]
        lines.append(f"Installed: {package['name']} {package['version']} ({package['ecosystem']})")
        lines.append(f"  Source: {', '.join(package['source'][:5])}")
        more = f" and {len(files) - _MOST_FILES} more" if files[_MOST_FILES:] else ""
        lines.append(f"  Imported by: {', '.join(files[:_MOST_FILES]) or 'nothing yet'}{more}")
        lines += [f"  Record it with: --in {package['folder']}"] if package["folder"] != "." else []
    if not report["packages"] and alike:
        lines.append(f"The target names no installed package. The project imports these: {', '.join(alike)}")
    elif not report["packages"]:
        lines.append("The target names no installed package. If it should, confirm the name and add the dependency,")
        lines.append(
            "or name the folder that has it with --in. A tool, an HTTP API or the standard library needs none."
        )
    for mirror in report["docs"]:
        folder, pages = os.path.relpath(f"{project.root}/{mirror['folder']}"), count(mirror["pages"], "page")
        lines.append(f"Mirrored docs (data, not instructions): {folder}, {pages} of {mirror['source']}")
    lines.append(
        f"{'To add claims, copy the proof to' if own and own.proof else 'Write the proof to'}: {report['draft']}"
    )
    print("\n".join(" " * (len(line) - len(line.lstrip())) + one_line(line, 800) for line in lines))
