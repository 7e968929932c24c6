"""Writes to the registry. Callers hold `lock` from the moment they read what they will change."""

from __future__ import annotations

import os
import re
import threading
from importlib import import_module
from types import ModuleType

from apiproof.git import markers
from apiproof.project.root import PROOFS, RAW, RECORDS
from apiproof.registry.index import SIZE_LIMIT, Registry
from apiproof.registry.record import STALE, Covered, KeptProof, Record, slug
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

_EMPTY_RECORD = "---\ntarget:\n---\n"
_LONGEST_SLUG = 200  # bytes; a file name has 255
_TAG_LENGTH = 6  # of the digest that tells two targets with one slug apart
_MOST_TAGS = 1000
_RANDOM_MARK = r"\.[0-9a-f]{8}"  # in the name of a spare copy


def warm_up() -> None:
    """Load what writing needs in the background. It takes as long as a small proof, and can overlap with one."""
    threading.Thread(target=_schema).start()


def _schema() -> ModuleType:
    return import_module("apiproof.registry.schema")


def lock(root: str) -> files.Lock:
    return files.Lock(files.own_path(root, RECORDS))


def file_for(target: str, registry: Registry) -> str:
    """The target's own file, else a free one. Raises if its own is broken: a target never gets a second record."""
    if record := registry.with_target(target) or registry.in_conflict_with_target(target):
        return record.file
    registry.require_readable(target)
    return free_file(target, registry)


def free_file(target: str, registry: Registry) -> str:
    """The slug's, if it can be: `C++` and `C#` share a slug."""
    stem = slug(target).encode()[:_LONGEST_SLUG].decode(errors="ignore")
    if stem and not registry.has_file(f"{stem}.md"):
        return f"{stem}.md"
    for attempt in range(_MOST_TAGS):
        tag = digest(target + "+" * attempt)[:_TAG_LENGTH]
        file = f"{stem or 'record'}-{tag}.md"
        if not registry.has_file(file):
            return file
    raise Undecided(f"{RECORDS} has no free file name for {target!r}")


def mark_stale(root: str, record: Record) -> None:
    """Changes the status line, and nothing else."""
    with lock(root):
        saved = _read(root, record)
        text = _edited(saved.text, record, {"status": STALE})
        if _schema().parse(saved.text)["status"] != STALE:
            files.write(files.own_path(root, record.path), saved.encode(text))


def save_claims(root: str, record: Record) -> None:
    """Write a record that had no run: a new one, or an old one with more assumptions."""
    saved = _read(root, record)
    changes = _frontmatter(record)
    if saved.text:
        changes = {"assertions": changes["assertions"]}
    text = _edited(saved.text or _EMPTY_RECORD, record, changes)
    files.write(files.own_path(root, record.path), saved.encode_as_utf8(text))


def save_run(root: str, record: Record, proof: str, suffix: str, output: str) -> None:
    """Write the record, its proof and its output. At every instant the record on disk names the files of its own run.

    Three files cannot be replaced in one step. So an old record is first pointed at spare copies of the new files,
    and then at the real names, once those hold the same.
    """
    saved = _read(root, record)
    stem = _stem(record.file)
    marks = [f".{os.urandom(4).hex()}", ""] if saved.text else [""]
    rounds = []  # all are prepared first, so that a refusal leaves nothing written
    for mark in marks:
        proof_path = _proof_path(stem, mark, suffix)
        output_path = f"{RAW}/{stem}{mark}.txt"
        frontmatter = _frontmatter(_pointing_at(record, proof_path, output_path))
        contents = {
            proof_path: proof.encode("utf-8", "replace"),
            output_path: markers.quoted(output).encode("utf-8", "replace"),
            record.path: saved.encode_as_utf8(_edited(saved.text or _EMPTY_RECORD, record, frontmatter)),
        }
        rounds.append({files.own_path(root, path): data for path, data in contents.items()})
    for contents in rounds:
        for path, data in contents.items():
            files.write(path, data)
    _remove_leftovers(root, stem, current=set(rounds[-1]))


def keep_inconclusive(root: str, file: str, output: str) -> str:
    """Keep the output of a run that decided nothing. Returns its path from the root."""
    path = f"{RAW}/{_stem(file)}.inconclusive.txt"
    files.write(files.own_path(root, path), output.encode("utf-8", "replace"))
    return path


def _stem(file: str) -> str:
    return file[: -len(".md")]  # which may be in capitals


def _proof_path(stem: str, mark: str, suffix: str) -> str:
    """Neither form of name can shadow the package that the proof imports."""
    if suffix == ".py":
        return f"{PROOFS}/test_{stem}{mark}{suffix}"
    return f"{PROOFS}/{stem}.proof{mark}{suffix}"


def _pointing_at(record: Record, proof_path: str, output_path: str) -> Record:
    if record.proof:
        record = record.replace(proof=record.proof.replace(path=proof_path))
    return record.replace(raw_output_path=output_path)


def _remove_leftovers(root: str, stem: str, current: set[str]) -> None:
    """Remove spare copies, a proof in another language and an inconclusive run's output."""
    name = re.escape(stem)
    any_proof = rf"(test_{name}|{name}\.proof)({_RANDOM_MARK})?\.(py|[cm]?[jt]s)"
    spare_output = rf"{name}({_RANDOM_MARK}|\.inconclusive)\.txt"
    leftover = re.compile(f"{any_proof}|{spare_output}")
    for relative in (RECORDS, PROOFS, RAW):
        folder = files.own_path(root, relative)
        for file in files.names_in(folder):
            if leftover.fullmatch(file) and f"{folder}/{file}" not in current:
                files.remove(f"{folder}/{file}")


def _read(root: str, record: Record) -> files.Saved:
    return files.Saved(files.read_bytes(files.own_path(root, record.path), SIZE_LIMIT) or b"")


def _edited(text: str, record: Record, changes: dict[str, object]) -> str:
    """The record's text with these keys set. Raises if the result could not be read back."""
    schema = _schema()  # first, since it waits for `warm_up` to be done with the libraries
    from apiproof.registry.conflicts import without_conflict
    from apiproof.support.markdown_edit import with_keys

    try:
        edited = with_keys(without_conflict(text), changes, schema.keys()).lstrip()
        if len(edited.encode("utf-8", "replace")) > SIZE_LIMIT:
            raise Undecided(f"would be over the limit of {SIZE_LIMIT // files.MB} MB")
        schema.parse(edited)
    except Undecided as error:
        raise Undecided(f"{record.path} {error}") from None
    return edited


def _frontmatter(record: Record) -> dict[str, object]:
    fields: dict[str, object] = {
        "target": record.target,
        "date": record.date,
        "status": record.status,
        "assertions": [claim.as_plain() for claim in record.assertions],
        "raw_output_path": record.raw_output_path,
    }
    if record.proof:
        fields["proven_package"] = record.proven_package
        fields["proven_version"] = record.proven_version
        fields["packages"] = [_package_fields(package) for package in record.packages]
        fields["proof"] = _proof_fields(record.proof)
    return fields


def _package_fields(package: Covered) -> dict[str, object]:
    fields = package.given()
    if package.missing:
        fields["missing"] = dict(package.missing)
    return fields


def _proof_fields(proof: KeptProof) -> dict[str, object]:
    fields = proof.given()
    if proof.env:
        fields["env"] = list(proof.env)
    return fields
