from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import folder_option, json_option, timeout_option
from apiproof.cli.output import error, note
from apiproof.lessons import claims as claim_events
from apiproof.project.project import Project
from apiproof.project.root import DRAFTS
from apiproof.proofs import recording
from apiproof.proofs.proof import Proof, about_target, chosen_folder, read_proof, where_installed, with_packages
from apiproof.proofs.runner import TIMEOUT, Run, run_proof
from apiproof.registry import store
from apiproof.registry.record import FAIL, PROVEN, UNTESTED, Claim, Record
from apiproof.registry.state import state_of
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 proven (or only assumptions were added), 1 refuted, 2 inconclusive."
    parser.add_argument("target", metavar="TARGET", help='what the claims are about, such as "httpx query params"')
    parser.add_argument("--proof", metavar="FILE", help="a pytest or node:test file with one test per claim")
    for flag, name, summary in (
        ("--package", "P", "a package that the record covers (default: what the proof imports)"),
        ("--assume", "CLAIM", "a claim to keep as untested"),
        ("--env", "NAME", "a secret variable that the proof needs; it is then replayed only on request"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=name, help=summary)
    folder_option(parser)
    timeout_option(parser, TIMEOUT, "for the proof")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    if not all(re.fullmatch(r"[A-Za-z_]\w*", name) for name in options.env):
        raise Undecided("--env takes a variable's name, not its value")
    target = recording.checked(options.target, "the target", recording.TARGET_LIMIT, options.env)
    assumed = [recording.checked(it, "an assumption", recording.ASSUMPTION_LIMIT, options.env) for it in options.assume]
    if options.proof is None:
        if not assumed or options.package or options.env or options.folder:
            raise Undecided("give --proof FILE, or only --assume CLAIM")
        record = recording.assume(target, assumed, project)
        records.print_claims(record, state_of(record, project))
        return 0
    proof = read_proof(options.proof, chosen_folder(project, options.folder), options.env)
    proof = proof if options.folder else where_installed(proof, project)
    proof = with_packages(proof, options.package, project) if options.package else about_target(proof, target, project)
    _ignore_drafts(project)
    store.warm_up()
    result = run_proof(proof, project, proof.environment(project), options.timeout)
    if result.problem:
        _explain(target, proof, result, project)
        return 2
    record, old = recording.save(target, proof, result, project, assumed)
    state = state_of(record, project)
    records.print_claims(record, state)
    _note_untested([claim for claim in record.claims(UNTESTED) if not claim.is_assumed])
    _note_surprises(record, old)
    known = {claim.key for claim in old.claims(FAIL)} if old else ()
    claim_events.note(project, record, [it for it in record.claims(FAIL) if it.key not in known], record.assertions)
    return 0 if record.status == PROVEN else 1


def _ignore_drafts(project: Project) -> None:
    if os.path.isdir(f"{project.root}/{DRAFTS}") and not os.path.exists(f"{project.root}/{DRAFTS}/.gitignore"):
        files.write(files.own_path(project.root, f"{DRAFTS}/.gitignore"), b"*\n")


def _explain(target: str, proof: Proof, result: Run, project: Project) -> None:
    error(f"inconclusive: {result.problem}.")
    for claim in result.claims:
        note(records.claim_line(claim))
    if len(result.packages) < len(proof.packages) and result.runtime:
        note("Confirm the name and add the dependency first. If another folder has it, name that with --in.")
    note(f"No record was changed. The output is in {recording.keep_inconclusive(target, result, project)}")


def _note_untested(claims: list[Claim]) -> None:
    if claims:
        note(f"{count(len(claims), 'untested claim')}:")
    for claim in claims:
        note(records.claim_line(claim))


def _note_surprises(record: Record, old: Record | None) -> None:
    if record.is_about_no_package:
        note("Note: the proof imports no package, so this record lets no import through.")
    kept = {claim.key for claim in record.assertions}
    dropped = [claim for claim in old.assertions if claim.key not in kept and claim.result != UNTESTED] if old else []
    if dropped:
        note(f"Note: the proof no longer states {count(len(dropped), 'claim')}, now gone from the record:")
    for claim in dropped:
        note(f"- {claim.claim} ({'was false' if claim.result == FAIL else 'was true'})")
