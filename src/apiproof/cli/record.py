"""`apiproof record`: run a proof, grade its claims and write the record."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import folder_option, json_option, timeout_option
from apiproof.cli.output import error, note, print_table
from apiproof.gate.install_advice import install_advice
from apiproof.lessons import claims as claim_events
from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.proofs import inference, recording
from apiproof.proofs.proof import Proof, read_proof, with_packages
from apiproof.proofs.replay import RESULT_WORDS
from apiproof.proofs.runner import TIMEOUT, Run, run_proof
from apiproof.proofs.working_folder import chosen_folder
from apiproof.registry import store
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import FAIL, PROVEN, UNTESTED, Claim, Record
from apiproof.registry.state import state_of
from apiproof.support.errors import Undecided
from apiproof.support.text import count

_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w*")


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 proven (or only assumptions were added), 1 refuted, 2 inconclusive."
    parser.add_argument("target", metavar="TARGET", help='what the claims are about, such as "httpx query params"')
    parser.add_argument("--proof", metavar="FILE", help="a pytest or node:test file with one test per claim")
    for flag, metavar, summary in (
        ("--package", "P", "a package that the record covers (default: what the proof imports)"),
        ("--assume", "CLAIM", "a claim to keep as untested"),
        ("--env", "NAME", "a secret variable that the proof needs; it is then replayed only on request"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=summary)
    folder_option(parser)
    timeout_option(parser, TIMEOUT, "for the proof")
    json_option(parser, "print JSON, which is also the default when the output is not a terminal")


def run(options: Namespace) -> int:
    project = Project.checked()
    if not all(_VARIABLE_NAME.fullmatch(name) for name in options.env):
        raise Undecided("--env takes a variable's name, not its value")
    target = recording.checked_line(options.target, "the target", recording.TARGET_LIMIT, options.env)
    assumptions = [
        recording.checked_line(text, "an assumption", recording.ASSUMPTION_LIMIT, options.env)
        for text in options.assume
    ]
    is_table = sys.stdout.isatty() and not options.json
    if options.proof is not None:
        proof = _chosen_proof(options, target, project)
        return _record_proof(target, proof, assumptions, project, options.timeout, is_table=is_table)

    if not assumptions or options.package or options.env or options.folder:
        raise Undecided("give --proof FILE, or only --assume CLAIM")
    record = recording.assume(target, assumptions, project)
    _print_record(record, project, is_table=is_table)
    return 0


def _chosen_proof(options: Namespace, target: str, project: Project) -> Proof:
    proof = read_proof(options.proof, chosen_folder(project, options.folder), options.env)
    if not options.folder:
        proof = inference.where_installed(proof, project)
    if options.package:
        return with_packages(proof, options.package, project)
    return inference.about_target(proof, target, project)


def _record_proof(
    target: str, proof: Proof, assumptions: list[str], project: Project, timeout: float, *, is_table: bool
) -> int:
    store.file_for(target, registry_of(project))  # a broken record of this target is told before the run
    recording.keep_drafts_out_of_git(project)
    store.warm_up()
    result = run_proof(proof, project, proof.environment(project), timeout)
    if result.problem:
        _report_inconclusive(target, proof, result, project)
        return 2

    record, old = recording.save(target, proof, result, project, assumptions)
    _print_record(record, project, is_table=is_table)
    if not is_table:
        _note_untested(record)
    if record.is_about_no_package:
        note("Note: the proof imports no package, so this record lets no import through.")
    if old:
        _note_dropped(record, old)
    _log_newly_false(record, old, project)
    return 0 if record.status == PROVEN else 1


def _print_record(record: Record, project: Project, *, is_table: bool) -> None:
    state = state_of(record, project)
    if not is_table:
        records.print_claims(record, state)
        return
    print_table(("Result", "Claim"), [(RESULT_WORDS[claim.result], _claim_cell(claim)) for claim in record.assertions])
    summary = f"{record.target!r} is {state.name}"
    if state.reason:
        summary += f" ({state.reason})"
    elif record.packages:
        summary += " on " + ", ".join(f"{package.name} {package.version}" for package in record.packages)
    print(f"\n{summary}: {record.path}")


def _claim_cell(claim: Claim) -> str:
    return records.claim_line(claim).removeprefix("- ")


def _report_inconclusive(target: str, proof: Proof, result: Run, project: Project) -> None:
    error(f"inconclusive: {result.problem}.")
    for claim in result.claims:
        note(records.claim_line(claim))
    has_reported = bool(result.runtime)
    if has_reported and len(result.packages) < len(proof.packages):
        note(f"{_how_to_install(proof, project)} If another folder has it, name that with --in.")
    output_path = recording.keep_inconclusive(target, result, project)
    note(f"No record was changed. The output is in {output_path}")


def _how_to_install(proof: Proof, project: Project) -> str:
    environments = environments_of(project)
    for absent in proof.packages:
        if not absent.installed:
            located = environments.locate(absent.name, absent.ecosystem, proof.folder)
            package, folder = [*located, (absent, proof.folder)][0]
            if not package.installed:
                return install_advice(package, environments.at(package.ecosystem, folder))
    return "Confirm the name and add the dependency first."


def _note_untested(record: Record) -> None:
    untested = [claim for claim in record.claims(UNTESTED) if not claim.is_assumed]
    if untested:
        note(f"{count(len(untested), 'untested claim')}:")
    for claim in untested:
        note(records.claim_line(claim))


def _note_dropped(record: Record, old: Record) -> None:
    kept = {claim.key for claim in record.assertions}
    dropped = [claim for claim in old.assertions if claim.key not in kept and claim.result != UNTESTED]
    if dropped:
        note(f"Note: the proof no longer states {count(len(dropped), 'claim')}, now gone from the record:")
    for claim in dropped:
        truth = "false" if claim.result == FAIL else "true"
        note(f"- {claim.claim} (was {truth})")


def _log_newly_false(record: Record, old: Record | None, project: Project) -> None:
    """A belief that has just turned out false may become a lesson."""
    already_false = set()
    if old:
        already_false = {claim.key for claim in old.claims(FAIL)}
    newly_false = [claim for claim in record.claims(FAIL) if claim.key not in already_false]
    claim_events.note(project, record, newly_false, record.assertions)
