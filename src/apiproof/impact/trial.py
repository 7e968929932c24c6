"""A set of releases that is tried together."""

from __future__ import annotations

from dataclasses import dataclass

from apiproof.support import files


@dataclass(frozen=True)
class Trial:
    """Each side is the installed environment with some specs put over it, and with no specs it is that environment."""

    specs: tuple[str, ...]  # the new side
    label: str
    before: tuple[str, ...] = ()  # the old side
    removed: tuple[str, ...] = ()  # the keys of packages that the new side lacks, whether or not they are installed
    folders: tuple[str, ...] = ()  # absolute paths, if it is only about the code in and below these
    other_folders: tuple[str, ...] = ()  # whose manifests give their code other versions
    problem: str | None = None  # why the releases could not be chosen: nothing is tried, and the verdict is unknown
    notes: tuple[str, ...] = ()  # what was left out on purpose, for the report

    @property
    def is_empty(self) -> bool:
        return not (self.specs or self.before or self.removed or self.problem)

    def covers(self, path: str) -> bool:
        """The nearest folder above the file decides."""
        above = [folder for folder in (*self.folders, *self.other_folders) if files.is_within(path, folder)]
        return not above or max(above, key=len) in self.folders
