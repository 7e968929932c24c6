from __future__ import annotations

import os
import tempfile
from argparse import ArgumentParser, Namespace

from apiproof.cli import records, replays
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import print_json
from apiproof.lessons import claims
from apiproof.packages.overlays import Overlays
from apiproof.project.project import Project
from apiproof.proofs.proof import proof_of
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, LIVE, NO_PROOF, Replay, replay
from apiproof.proofs.runner import TIMEOUT
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import Record
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 every claim is as recorded, 1 one changed, 2 a proof could not run."
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="default: every record")
    parser.add_argument("--update", action="store_true", help="write the results into the records")
    parser.add_argument("--live", action="store_true", help="also replay proofs that need a secret, and may cost money")
    parser.add_argument(
        "--with",
        dest="specs",
        action="append",
        default=[],
        metavar="SPEC",
        help="try another release, such as httpx==0.28.1 or js-yaml@4, without installing it in the project",
    )
    parser.add_argument("--junit", metavar="FILE", help="also write a JUnit report")
    timeout_option(parser, TIMEOUT, "for each proof")
    json_option(parser)


def run(options: Namespace) -> int:
    if options.update and options.specs:
        raise Undecided("--update cannot go with --with: a record is about the versions that the project has")
    project = Project.checked()
    chosen = _chosen(options.targets, project)
    with tempfile.TemporaryDirectory(prefix="apiproof-", ignore_cleanup_errors=True) as scratch:
        overlays = Overlays(options.specs, os.path.realpath(scratch)) if options.specs else None

        def verify(record: Record) -> Replay:
            if record.proof and record.proof.env and not (options.live or options.targets):
                return Replay(record, LIVE, f"needs {', '.join(record.proof.env)}; name it, or pass --live")
            return replay(record, project, update=options.update, timeout=options.timeout, overlays=overlays)

        chosen = _affected(chosen, overlays, project) if overlays else chosen
        results = in_parallel(verify, sorted(chosen, key=lambda record: record.file), "Replaying")
    for result in () if overlays else results:
        changed = [each.after for each in result.claims if each.outcome == CHANGED]
        claims.note(project, result.record, changed, [each.after for each in result.claims])
    importers = replays.importers(results, project)
    if options.json:
        print_json([replays.as_json(result, importers) for result in results])
    else:
        replays.print_report(results, importers, overlays.versions() if overlays else None)
    if options.junit:
        files.write(os.path.realpath(options.junit), replays.as_junit(results))
    outcomes = {result.outcome for result in results}
    if not options.targets and registry_of(project).unreadable():
        records.name_unreadable(project)
        outcomes.add(COULD_NOT_RUN)
    return (
        1 if CHANGED in outcomes else 2 * (COULD_NOT_RUN in outcomes or bool(options.targets and NO_PROOF in outcomes))
    )


def _chosen(targets: list[str], project: Project) -> list[Record]:
    registry = registry_of(project)
    found = {}
    for target in targets:
        record = registry.find(target)
        if record is None:
            near = "; ".join(each.target for each in registry.named(target.split()[:1])[:5])
            raise Undecided(
                f"no record found for {target!r}" + (f". On that package there are: {near}" if near else "")
            )
        found[record.file] = record
    return list(found.values()) if targets else registry.all()


def _affected(chosen: list[Record], overlays: Overlays, project: Project) -> list[Record]:
    """Any proof in the same ecosystem may feel the change, through what its own package depends on."""

    def feels_it(record: Record) -> bool:
        try:
            return bool(overlays.specs_for(proof_of(record, project).environment(project)))
        except Undecided:
            return True  # so that it is reported

    affected = list(filter(feels_it, chosen))
    if not any(record.proof for record in affected):
        raise Undecided(
            "no proof runs where --with would change anything. For Python write httpx==0.28.1, and for npm js-yaml@4"
        )
    return affected
