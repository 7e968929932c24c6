"""A project's records, through an index that notices any change and then reads only what changed."""

from __future__ import annotations

import os
from functools import partial

from apiproof.packages.package import Package, canonical
from apiproof.project.root import RECORDS
from apiproof.registry.record import IN_CONFLICT, Record, slug, target_words
from apiproof.support import files, libraries
from apiproof.support.cache import Inputs, Steps, cached
from apiproof.support.errors import OutOfTime, Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    Entry = dict[str, Any] | str  # as the cache keeps a record: its fields, or why it cannot be read
    Summary = tuple[str, set[str]] | str  # its target and its packages' names, or the same

SIZE_LIMIT = files.MB
_COMPLAINT_LIMIT = 600  # it may end with a command that names a target


class _Index(Struct):
    files_by_package: dict[str, list[str]]  # by canonical name
    target_by_file: dict[str, str]
    problem_by_file: dict[str, str]  # for those that cannot be read
    targets_by_unreadable: dict[str, list[str]]  # as far as they can be made out
    unreadable_by_package: dict[str, str]


class Registry:
    """The records as they are when it is made."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._folder = f"{root}/{RECORDS}"
        self._entries: dict[str, Entry] = {}
        self._index = _Index({}, {}, {}, {}, {})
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
        """The complaint about a broken record that names the package, or whose file name starts with the package's."""
        for name in package.names:
            if file := self._index.unreadable_by_package.get(canonical(name)):
                return self._complaint(file)
        for file in self._index.problem_by_file:
            for name in package.names:
                if file.lower().startswith((f"{slug(name)}-", f"{slug(name)}.")):
                    return self._complaint(file)
        return None

    def in_conflict(self) -> list[Record]:
        """One for each file that is in a merge conflict. No other method returns these."""
        records = []
        for file, targets in self._index.targets_by_unreadable.items():
            if targets and self._index.problem_by_file[file].startswith(IN_CONFLICT):
                records.append(self._in_conflict(file, targets[0]))
        return records

    def in_conflict_with_target(self, target: str) -> Record | None:
        file = self._unreadable_with_target(target)
        if file and self._index.problem_by_file[file].startswith(IN_CONFLICT):
            return self._in_conflict(file, target)
        return None

    def require_readable(self, target: str) -> None:
        """Raises if a file that cannot be read holds the target's record."""
        if file := self._unreadable_with_target(target):
            raise Undecided(self._complaint(file))

    def duplicates(self) -> list[list[Record]]:
        """Each group of records that have one target."""
        files_by_target: dict[tuple[str, ...], list[str]] = {}
        for file, target in self._index.target_by_file.items():
            files_by_target.setdefault(tuple(target_words(target)), []).append(file)
        return [self._records_in(group) for group in files_by_target.values() if len(group) > 1]

    def with_target(self, target: str) -> Record | None:
        """Letter case and spacing matter only between two records that differ in nothing else."""
        targets = self._index.target_by_file
        matches = [file for file in targets if targets[file] == target]
        if not matches:
            words = target_words(target)
            matches = [file for file in targets if target_words(targets[file]) == words]
        if not matches:
            return None
        usual_file = f"{slug(target)}.md"
        return self.in_file(usual_file if usual_file in matches else matches[0])

    def find(self, target: str) -> Record | None:
        """By target, then by file name. Raises if the file of that name cannot be read."""
        if record := self.with_target(target):
            return record
        self.require_readable(target)
        file_names = (f"{slug(target)}.md", target.lower().removeprefix(f"{RECORDS}/"), f"{target.lower()}.md")
        for file, recorded_target in self._index.target_by_file.items():
            # c.md may be the record of C++, and is then not that of C#.
            if file.lower() in file_names and _symbols(target) in ("", _symbols(recorded_target)):
                return self.in_file(file)
        for file in self._index.problem_by_file:
            if file.lower() in file_names:
                raise Undecided(self._complaint(file))
        return None

    def _unreadable_with_target(self, target: str) -> str | None:
        for file, targets in self._index.targets_by_unreadable.items():
            if target_words(target) in map(target_words, targets):
                return file
        return None

    def _in_conflict(self, file: str, target: str) -> Record:
        libraries.load()
        from apiproof.registry import conflicts

        return conflicts.as_one(file, files.peek(f"{self._folder}/{file}", SIZE_LIMIT), target)

    def _complaint(self, file: str) -> str:
        return one_line(f"{RECORDS}/{file} {self._index.problem_by_file[file]}", _COMPLAINT_LIMIT)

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
        index = _Index({}, {}, {}, {}, {})
        try:
            with Steps("record summaries", self._root) as steps:
                for file in filter(is_record, inputs.names(self._folder)):
                    self._add(index, file, steps.get(file, partial(self._summary, file), inputs))
        except OutOfTime as error:
            raise OutOfTime(f"{error}, in reading the records. The next try goes on from there") from None
        return index

    def _summary(self, file: str, inputs: Inputs) -> Summary:
        entry = self._read_entry(file, inputs)
        if isinstance(entry, str):
            return entry
        record = Record.from_plain(file, entry)
        return record.target, _package_names(record)

    def _add(self, index: _Index, file: str, summary: Summary) -> None:
        if isinstance(summary, str):
            index.problem_by_file[file] = summary
            _index_unreadable(index, file, files.peek(f"{self._folder}/{file}", SIZE_LIMIT))
            return
        index.target_by_file[file], names = summary
        for name in names:
            index.files_by_package.setdefault(name, []).append(file)


def _index_unreadable(index: _Index, file: str, text: str) -> None:
    libraries.load()
    from apiproof.registry import conflicts

    records = conflicts.what_can_be_read(file, text)
    index.targets_by_unreadable[file] = [record.target for record in records]
    for record in records:
        for name in _package_names(record):
            index.unreadable_by_package[name] = file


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
    from apiproof.registry import conflicts, receipt, schema

    path = f"{root}/{RECORDS}/{file}"
    inputs.watch(path)
    try:
        text = files.read_text(path, SIZE_LIMIT)
        if text is None:
            return "is a link to nothing"
        if conflicts.is_in_conflict(text):
            return conflicts.complaint(file, text)
        fields = schema.parse(text)
    except Undecided as error:
        return str(error)
    return {**fields, "tampering": receipt.tampering(Record.from_plain(file, fields), root, inputs)}


def _symbols(target: str) -> str:
    """The characters that tell names apart, and that a slug drops."""
    return "".join(character for character in target if character in "+#")
