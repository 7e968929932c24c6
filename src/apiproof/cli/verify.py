"""`apiproof verify`: replay proofs, and show which claims have changed."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import chain

from apiproof.cli import junit, records, replays
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import note_skipped, print_json
from apiproof.lessons import claims as claim_events
from apiproof.packages.overlays import Overlays
from apiproof.project.project import Project
from apiproof.proofs.affected import with_affected_code
from apiproof.proofs.proof import proof_of
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, LIVE, NO_PROOF, Replay, replay
from apiproof.proofs.runner import TIMEOUT
from apiproof.proofs.settling import settle
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import Record
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel
from apiproof.support.scratch import scratch_folder

_MOST_SUGGESTIONS = 5


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 every claim is as recorded, 1 one changed, 2 a proof could not run."
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="default: every record")
    parser.add_argument(
        "--update", action="store_true", help="write the results into the records, and settle merge conflicts"
    )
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
    chosen = _chosen_records(options.targets, project, with_conflicts=options.update)
    if options.specs:
        with scratch_folder() as scratch:
            overlays = Overlays(options.specs, scratch)
            results = _replay_all(_affected_records(chosen, overlays, project), project, options, overlays)
        _report(results, project, options, tried=overlays.versions())
    else:
        results = _replay_all(chosen, project, options, overlays=None)
        _log_changed_claims(results, project)
        _report(results, project, options, tried=None)

    outcomes = {result.outcome for result in results if not (result.outcome == NO_PROOF and result.updated)}
    project = Project(project.root)  # in which a conflict may now be settled
    if not options.targets and registry_of(project).unreadable():
        records.warn_of_unreadable(project)
        outcomes.add(COULD_NOT_RUN)
    return _exit_status(outcomes, were_named=bool(options.targets))


def _chosen_records(targets: list[str], project: Project, *, with_conflicts: bool) -> list[Record]:
    registry = registry_of(project)
    if not targets:
        return registry.all() + (registry.in_conflict() if with_conflicts else [])
    by_file = {}
    for target in targets:
        record = registry.in_conflict_with_target(target) if with_conflicts else None
        record = record or registry.find(target)
        if record is None:
            raise Undecided(_not_found(target, project))
        by_file[record.file] = record
    return list(by_file.values())


def _not_found(target: str, project: Project) -> str:
    message = f"no record found for {target!r}"
    on_same_package = registry_of(project).named(target.split()[:1])
    suggestions = "; ".join(record.target for record in on_same_package[:_MOST_SUGGESTIONS])
    if suggestions:
        message += f". On that package there are: {suggestions}"
    return message


def _affected_records(chosen: list[Record], overlays: Overlays, project: Project) -> list[Record]:
    affected = [record for record in chosen if _may_be_affected(record, overlays, project)]
    if not any(record.proof for record in affected):
        raise Undecided(
            "no proof runs where --with would change anything. For Python write httpx==0.28.1, and for npm js-yaml@4"
        )
    return affected


def _may_be_affected(record: Record, overlays: Overlays, project: Project) -> bool:
    """Any proof in the same ecosystem may be, through what its own package depends on."""
    try:
        environment = proof_of(record, project).environment(project)
        return bool(overlays.specs_for(environment))
    except Undecided:
        return True  # so that its replay reports the trouble


def _replay_all(chosen: list[Record], project: Project, options: Namespace, overlays: Overlays | None) -> list[Replay]:
    replay_one = partial(_replay_one, project=project, options=options, overlays=overlays)
    results = in_parallel(replay_one, sorted(chosen, key=lambda record: record.file), "Replaying")
    return list(chain.from_iterable(results))


def _replay_one(record: Record, project: Project, options: Namespace, overlays: Overlays | None) -> list[Replay]:
    may_use_secrets = options.live or options.targets
    if record.proof and record.proof.env and not may_use_secrets:
        return [Replay(record, LIVE, f"needs {', '.join(record.proof.env)}; name it, or pass --live")]
    if record.has_two_sides and options.update:
        return settle(record, project, options.timeout)
    return [replay(record, project, update=options.update, timeout=options.timeout, overlays=overlays)]


def _log_changed_claims(results: list[Replay], project: Project) -> None:
    """A claim that has changed may become a lesson."""
    for result in results:
        claims = [comparison.after for comparison in result.claims]
        changed = [comparison.after for comparison in result.claims if comparison.outcome == CHANGED]
        claim_events.note(project, result.record, changed, claims)


def _report(results: list[Replay], project: Project, options: Namespace, tried: dict[str, str] | None) -> None:
    results = with_affected_code(results, project, note_skipped)
    if options.json:
        print_json([replays.as_json(result) for result in results])
    else:
        replays.print_report(results, tried)
    if options.junit:
        files.write(os.path.realpath(options.junit), junit.as_xml(results))


def _exit_status(outcomes: set[str], *, were_named: bool) -> int:
    if CHANGED in outcomes:
        return 1
    if COULD_NOT_RUN in outcomes or (were_named and NO_PROOF in outcomes):
        return 2
    return 0
