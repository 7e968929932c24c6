"""What Python and Node have in common. Only type checkers import this, since `typing` is too slow for a hook."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from typing import Protocol

from apiproof.packages.conflicts import Conflict
from apiproof.packages.package import InstallCommands, Origin, Package
from apiproof.source.imports import Import


class Environment(Protocol):
    """The packages that code in one folder gets: the project's own, or an overlay with other versions."""

    ecosystem: str
    folder: str
    scope: str  # the folder, or the path of a script that has dependencies of its own
    overlay: str | None  # the folder that it was built in, if this is one

    @property
    def identity(self) -> Hashable:
        """Equal for two folders that get the same installed packages."""

    def origins(self, statement: Import, path: str) -> list[Origin]:
        """Where an import in the file at `path` comes from. `from google.cloud import storage, bigquery` has two."""

    def package(self, name: str) -> Package:
        """The package with this distribution or import name, whether or not it is installed."""

    def import_names(self, package: Package) -> list[str]:
        """Each name that the installed package can be imported by. Empty if it is not installed."""

    def sources(self, package: Package) -> list[str]:
        """Where the installed package's code is on disk."""

    def paths_to_watch(self) -> list[str]:
        """Files and folders of which one changes when a package is installed or removed, or resolved otherwise."""

    def is_standard(self, name: str) -> bool:
        """Whether the runtime itself gives this module."""

    def declared(self) -> list[Package]:
        """The dependencies that the project's manifests name."""

    def install_commands(self) -> InstallCommands:
        """What the user would run to install them."""

    def spec(self, package: Package, version: str) -> str:
        """How the installer is asked for that release: `httpx==0.28.1`, `zod@4.0.0`."""

    def conflicts(self, names: Collection[str]) -> list[Conflict]:
        """The unmet ranges that are for one of these packages, or that one of them declares."""

    def build_overlay(self, specs: Sequence[str], folder: str) -> dict[str, str]:
        """Install these releases into an empty folder. Returns the versions that differ from this environment's."""

    def with_overlay(self, folder: str) -> Environment:
        """This environment, seen through an overlay that was built from it."""


class Ecosystem(Protocol):
    """Finds one project's environments, and keeps what they share."""

    def environment(self, scope: str, /) -> Environment:
        """The same object each time, so that what it has looked up is kept."""

    def manifest_folders(self) -> list[str]:
        """The folders to ask for `declared`, to learn all that the project depends on."""
