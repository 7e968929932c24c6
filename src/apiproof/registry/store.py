"""Writes to the registry."""

from __future__ import annotations

from apiproof.project.root import RECORDS
from apiproof.registry import schema
from apiproof.registry.index import SIZE_LIMIT
from apiproof.registry.record import STALE, Record
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided


def mark_stale(root: str, record: Record) -> None:
    """Changes the status line, and nothing else."""
    path = files.own_path(root, record.path)
    with files.Lock(f"{root}/{RECORDS}"):
        try:
            saved = files.Saved(files.read_bytes(path, SIZE_LIMIT) or b"")
            fields = schema.parse(saved.text)
            text = markdown.with_word(saved.text, "status", STALE)
            if schema.parse(text) != {**fields, "status": STALE}:
                raise Undecided("shares its status with another key: edit it by hand")
        except Undecided as error:
            raise Undecided(f"{record.path} {error}") from None
        if fields["status"] != STALE:
            files.write(path, saved.encode(text))
