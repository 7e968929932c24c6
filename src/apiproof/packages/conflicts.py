"""A declared range, the project's or an installed package's, that excludes the version which an environment has."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Conflict:
    package: str  # the canonical name of the package that the range is for
    version: str  # the one that is excluded
    range: str  # as it is written
    dependent: str | None = None  # the canonical name of the installed package that declares it; None for the project
    file: str | None = None  # the project's manifest that declares it, relative to the root
    line: int | None = None

    @property
    def declaration(self) -> tuple[str, str | None, str | None, int | None]:
        """The same in two environments, whatever versions they have."""
        return self.package, self.dependent, self.file, self.line

    def __str__(self) -> str:
        return f"{self.dependent or self.file} asks for {self.package} {self.range}, which excludes {self.version}"
