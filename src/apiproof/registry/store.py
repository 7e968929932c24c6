"""Writes to the registry. Callers hold `lock` from the moment they read what they will change."""

from __future__ import annotations

import os
import re
import threading
from importlib import import_module
from types import ModuleType

from apiproof.project.root import PROOFS, RAW, RECORDS
from apiproof.registry.index import SIZE_LIMIT, Registry
from apiproof.registry.record import STALE, Record, slug
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

_NEW = "---\ntarget:\n---\n"
_LONGEST_SLUG = 200  # bytes; a file name has 255


def warm_up() -> None:
    """Load what writing needs in the background. It takes as long as a small proof, and can overlap with one."""
    threading.Thread(target=_schema).start()


def _schema() -> ModuleType:
    return import_module("apiproof.registry.schema")


def lock(root: str) -> files.Lock:
    return files.Lock(files.own_path(root, RECORDS))


def file_for(target: str, registry: Registry) -> str:
    """The target's own file, else its slug's, else one that is free: `C++` and `C#` share a slug."""
    if record := registry.with_target(target):
        return record.file
    stem = slug(target).encode()[:_LONGEST_SLUG].decode(errors="ignore")
    if stem and not registry.has_file(f"{stem}.md"):
        return f"{stem}.md"
    names = (f"{stem or 'record'}-{digest(target + '+' * tries)[:6]}.md" for tries in range(1000))
    return next(name for name in names if not registry.has_file(name))


def mark_stale(root: str, record: Record) -> None:
    """Changes the status line, and nothing else."""
    with lock(root):
        saved = _saved(root, record)
        text = _edited(saved.text, record, {"status": STALE})
        if _schema().parse(saved.text)["status"] != STALE:
            files.write(files.own_path(root, record.path), saved.encode(text))


def save_claims(root: str, record: Record) -> None:
    """Write a record that had no run: a new one, or an old one with more assumptions."""
    old = _saved(root, record).text
    fields = _fields(record)
    changes = {"assertions": fields["assertions"]} if old else fields
    files.write(files.own_path(root, record.path), _edited(old or _NEW, record, changes).encode())


def save_run(root: str, record: Record, proof: str, suffix: str, output: str) -> None:
    """Write the record, its proof and its output. At every instant the record on disk names the files of its own run.

    Three files cannot be replaced in one step. So the record first moves to spare copies of the new ones, and moves
    to the real names once those hold the same.
    """
    stem, old = record.file[:-3], _saved(root, record).text
    start = f"{PROOFS}/test_{stem}" if suffix == ".py" else f"{PROOFS}/{stem}.proof"  # neither can shadow a package
    steps = []
    for mark in [f".{os.urandom(4).hex()}", ""] if old else [""]:
        kept = record.proof and record.proof.replace(path=f"{start}{mark}{suffix}")
        step = record.replace(proof=kept, raw_output_path=f"{RAW}/{stem}{mark}.txt")
        contents = {f"{start}{mark}{suffix}": proof, f"{RAW}/{stem}{mark}.txt": output}
        contents[record.path] = _edited(old or _NEW, record, _fields(step))
        steps += [(files.own_path(root, path), text) for path, text in contents.items()]
    for path, text in steps:
        files.write(path, text.encode("utf-8", "replace"))
    _tidy(root, stem, {path for path, _ in steps[-3:]})


def keep_inconclusive(root: str, file: str, output: str) -> str:
    path = f"{RAW}/{file[:-3]}.inconclusive.txt"
    files.write(files.own_path(root, path), output.encode("utf-8", "replace"))
    return path


def _tidy(root: str, stem: str, current: set[str]) -> None:
    """Remove spare copies, a proof in another language, an inconclusive run's output and what a killed run left."""
    name = re.escape(stem)
    ours = rf"(test_{name}|{name}\.proof)(\.[0-9a-f]{{8}})?\.(py|[cm]?[jt]s)|{name}\.([0-9a-f]{{8}}|inconclusive)\.txt"
    for folder in (files.own_path(root, each) for each in (RECORDS, PROOFS, RAW)):
        for file in files.names_in(folder):
            if re.fullmatch(rf"{ours}|\..*\.[0-9a-f]{{8}}\.tmp", file) and f"{folder}/{file}" not in current:
                files.remove(f"{folder}/{file}")


def _saved(root: str, record: Record) -> files.Saved:
    return files.Saved(files.read_bytes(files.own_path(root, record.path), SIZE_LIMIT) or b"")


def _edited(text: str, record: Record, changes: dict[str, object]) -> str:
    """Refuses a result that could not be read back."""
    schema = _schema()  # first, since it waits for `warm_up` to be done with the libraries
    from apiproof.support.markdown_edit import with_keys

    try:
        edited = with_keys(text, changes, schema.keys()).lstrip()
        if len(edited.encode("utf-8", "replace")) > SIZE_LIMIT:
            raise Undecided(f"would be over the limit of {SIZE_LIMIT // files.MB} MB")
        schema.parse(edited)
    except Undecided as error:
        raise Undecided(f"{record.path} {error}") from None
    return edited


def _fields(record: Record) -> dict[str, object]:
    fields: dict[str, object] = {
        "target": record.target,
        "date": record.date,
        "status": record.status,
        "assertions": [claim.given() for claim in record.assertions],
        "raw_output_path": record.raw_output_path,
    }
    if record.proof:
        fields["proven_package"], fields["proven_version"] = record.proven_package, record.proven_version
        fields["packages"] = [package.replace(missing=dict(package.missing)).given() for package in record.packages]
        fields["proof"] = {**record.proof.given(), **({"env": list(record.proof.env)} if record.proof.env else {})}
    return fields
