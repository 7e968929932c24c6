"""A project's records, through an index that notices any change and then reads only what changed."""

from __future__ import annotations

import os

from apiproof.packages.package import Package, canonical
from apiproof.project.root import RECORDS
from apiproof.registry.record import Record, slug
from apiproof.support import files, libraries
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    Entry = dict[str, Any] | str  # as the cache keeps a record: its fields, or why it cannot be read

SIZE_LIMIT = files.MB


class _Index(Struct):
    files_by_package: dict[str, list[str]]  # by canonical name
    target_by_file: dict[str, str]
    problem_by_file: dict[str, str]  # for those that cannot be read


class Registry:
    """The records as they are when it is made."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._folder = f"{root}/{RECORDS}"
        self._entries: dict[str, Entry] = {}
        self._index = _Index({}, {}, {})
        if has_records(root):
            self._index = _Index(**cached("records", root, lambda inputs: self._build_index(inputs).fields()))

    def all(self) -> list[Record]:
        """In the order of their file names."""
        return self._records_in(self._index.target_by_file)

    def in_file(self, file: str) -> Record | None:
        if file not in self._index.target_by_file:
            return None
        entry = self._entries.get(file) or self._read_entry(file)
        if isinstance(entry, str):  # it has been broken since the index was read
            return None
        return Record.from_plain(file, entry)

    def has_file(self, file: str) -> bool:
        return os.path.lexists(f"{self._folder}/{file}")

    def unreadable(self) -> list[str]:
        """One complaint for each file that cannot be read."""
        return [self._complaint(file) for file in self._index.problem_by_file]

    def knows(self, name: str) -> bool:
        """Whether a record covers a package of this name."""
        return canonical(name) in self._index.files_by_package

    def named(self, names: Collection[str]) -> list[Record]:
        """The records that cover the package of these names, in either ecosystem, with only its own claims."""
        narrowed = [record.narrowed_to(names) for record in self.listing(names)]
        return [record for record in narrowed if record]

    def listing(self, names: Collection[str]) -> list[Record]:
        """The whole records that list it, even if their proofs only imported it."""
        file_names: set[str] = set()
        for name in names:
            file_names.update(self._index.files_by_package.get(canonical(name), ()))
        return self._records_in(sorted(file_names))

    def covering(self, package: Package) -> list[Record]:
        return [record for record in self.named(package.names) if record.is_about(package)]

    def unreadable_for(self, package: Package) -> str | None:
        """The complaint about a broken record whose file name starts with the package's."""
        for file in self._index.problem_by_file:
            for name in package.names:
                if file.lower().startswith((f"{slug(name)}-", f"{slug(name)}.")):
                    return self._complaint(file)
        return None

    def with_target(self, target: str) -> Record | None:
        """Letter case and spacing matter only between two records that differ in nothing else."""
        targets = self._index.target_by_file
        matches = [file for file in targets if targets[file] == target]
        if not matches:
            words = _words(target)
            matches = [file for file in targets if _words(targets[file]) == words]
        if not matches:
            return None
        usual_file = f"{slug(target)}.md"
        return self.in_file(usual_file if usual_file in matches else matches[0])

    def find(self, target: str) -> Record | None:
        """By target, then by file name. Raises if the file of that name cannot be read."""
        if record := self.with_target(target):
            return record
        file_names = (f"{slug(target)}.md", target.lower().removeprefix(f"{RECORDS}/"), f"{target.lower()}.md")
        for file, recorded_target in self._index.target_by_file.items():
            # c.md may be the record of C++, and is then not that of C#.
            if file.lower() in file_names and _symbols(target) in ("", _symbols(recorded_target)):
                return self.in_file(file)
        for file in self._index.problem_by_file:
            if file.lower() in file_names:
                raise Undecided(self._complaint(file))
        return None

    def _complaint(self, file: str) -> str:
        return one_line(f"{RECORDS}/{file} {self._index.problem_by_file[file]}")

    def _records_in(self, file_names: Collection[str]) -> list[Record]:
        records = []
        for file in file_names:
            if record := self.in_file(file):
                records.append(record)
        return records

    def _read_entry(self, file: str, outer: Inputs | None = None) -> Entry:
        path = f"{self._folder}/{file}"
        self._entries[file] = cached("record", path, lambda inputs: _parse_entry(inputs, self._root, file), outer)
        return self._entries[file]

    def _build_index(self, inputs: Inputs) -> _Index:
        index = _Index({}, {}, {})
        for file in inputs.names(self._folder):
            if not is_record(file):
                continue
            entry = self._read_entry(file, inputs)
            if isinstance(entry, str):
                index.problem_by_file[file] = entry
                continue
            record = Record.from_plain(file, entry)
            index.target_by_file[file] = record.target
            for name in _package_names(record):
                index.files_by_package.setdefault(name, []).append(file)
        return index


def _package_names(record: Record) -> set[str]:
    names = set()
    for covered in record.covers:
        names.update(covered.index_keys())
    return names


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


def _parse_entry(inputs: Inputs, root: str, file: str) -> Entry:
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
    """Equal for targets that differ only in letter case, spacing or how an accent is typed."""
    if not target.isascii():
        from unicodedata import normalize

        target = normalize("NFC", target)
    return target.casefold().split()


def _symbols(target: str) -> str:
    """The characters that tell names apart, and that a slug drops."""
    return "".join(character for character in target if character in "+#")
