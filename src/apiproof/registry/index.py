"""A project's records, through an index that notices any change and then reads only what changed."""

from __future__ import annotations

import os

from apiproof.packages.package import Package, canonical
from apiproof.project.root import RECORDS
from apiproof.registry.record import Record, slug
from apiproof.support import files, libraries
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    # Files by package name, the targets by file, and why a file cannot be read.
    Catalog = tuple[dict[str, list[str]], dict[str, str], dict[str, str]]

SIZE_LIMIT = files.MB


class Registry:
    """The records as they are when it is made."""

    def __init__(self, root: str) -> None:
        self._root, self._folder = root, f"{root}/{RECORDS}"
        self._entries: dict[str, dict[str, Any] | str] = {}
        catalog: Catalog = cached("records", root, self._catalog) if has_records(root) else ({}, {}, {})
        self._by_name, self._targets, self._broken = catalog

    def all(self) -> list[Record]:
        """By file name."""
        return self._records(self._targets)

    def in_file(self, file: str) -> Record | None:
        return next(iter(self._records([file])), None) if file in self._targets else None

    def has_file(self, file: str) -> bool:
        return os.path.lexists(f"{self._folder}/{file}")

    def unreadable(self) -> list[str]:
        return [self._complaint(file) for file in self._broken]

    def knows(self, name: str) -> bool:
        return canonical(name) in self._by_name

    def named(self, names: Iterable[str]) -> list[Record]:
        """The records that cover a package of any of these names, in either ecosystem."""
        return self._records(sorted({file for name in names for file in self._by_name.get(canonical(name), ())}))

    def covering(self, package: Package) -> list[Record]:
        records = (record for record in self.named(package.names) if not record.is_about_no_package)
        return [record for record in records if any(covered.is_about(package) for covered in record.covers)]

    def unreadable_for(self, package: Package) -> str | None:
        """The complaint about a broken record whose file name starts with the package's."""
        if not self._broken:
            return None
        starts = tuple(f"{slug(name)}{end}" for name in package.names for end in ("-", "."))
        return next((self._complaint(file) for file in self._broken if file.lower().startswith(starts)), None)

    def with_target(self, target: str) -> Record | None:
        """Letter case and spacing matter only between two records that differ in nothing else."""
        exact = [file for file, own in self._targets.items() if own == target]
        alike = exact or [file for file, own in self._targets.items() if _words(own) == _words(target)]
        alike.sort(key=lambda file: file != f"{slug(target)}.md")
        return next(iter(self._records(alike[:1])), None)

    def find(self, target: str) -> Record | None:
        """By target, then by file name. Raises if the file of that name cannot be read."""
        if record := self.with_target(target):
            return record
        wanted = (f"{slug(target)}.md", target.lower().removeprefix(f"{RECORDS}/"), f"{target.lower()}.md")
        for file in (file for file in [*self._targets, *self._broken] if file.lower() in wanted):
            if file in self._broken:
                raise Undecided(self._complaint(file))
            if _symbols(target) in ("", _symbols(self._targets[file])):  # c.md may be C++'s, and is then not C#'s
                return self.in_file(file)
        return None

    def _complaint(self, file: str) -> str:
        return one_line(f"{RECORDS}/{file} {self._broken[file]}")

    def _records(self, names: Iterable[str]) -> list[Record]:
        entries = ((file, self._entries.get(file) or self._entry(file)) for file in names)
        return [Record.from_plain(file, entry) for file, entry in entries if isinstance(entry, dict)]

    def _entry(self, file: str, outer: Inputs | None = None) -> dict[str, Any] | str:
        path = f"{self._folder}/{file}"
        self._entries[file] = cached("record", path, lambda inputs: _compile(inputs, self._root, file), outer)
        return self._entries[file]

    def _catalog(self, inputs: Inputs) -> Catalog:
        by_name: dict[str, list[str]] = {}
        targets, broken = {}, {}
        for file in filter(is_record, inputs.names(self._folder)):
            entry = self._entry(file, inputs)
            if isinstance(entry, str):
                broken[file] = entry
                continue
            targets[file] = entry["target"]
            for key in {key for covered in Record.from_plain(file, entry).covers for key in covered.index_keys()}:
                by_name.setdefault(key, []).append(file)
        return by_name, targets, broken


def has_records(root: str) -> bool:
    try:
        with os.scandir(f"{root}/{RECORDS}") as entries:
            return any(is_record(entry.name) for entry in entries)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise Undecided(f"{RECORDS} cannot be read ({error.strerror})") from None


def is_record(file: str) -> bool:
    return file.lower().endswith(".md") and not file.startswith(".") and file != "README.md"


def _compile(inputs: Inputs, root: str, file: str) -> dict[str, Any] | str:
    """The record's fields, or why it cannot be read."""
    libraries.load()
    from apiproof.registry import receipt, schema

    path = f"{root}/{RECORDS}/{file}"
    inputs.watch(path)
    try:
        text = files.read_text(path, SIZE_LIMIT)
        if text is None:
            return "is a link to nothing"
        fields = schema.parse(text)
    except Undecided as error:
        return str(error)
    return {**fields, "tampering": receipt.tampering(Record.from_plain(file, fields), root, inputs)}


def _words(target: str) -> list[str]:
    if not target.isascii():
        from unicodedata import normalize

        target = normalize("NFC", target)
    return target.casefold().split()


def _symbols(target: str) -> str:
    return "".join(mark for mark in target if mark in "+#")
