"""A third-party package, where an import comes from, and when two names or versions are the same."""

from __future__ import annotations

from functools import lru_cache

from apiproof.source.code import NPM, Code
from apiproof.source.imports import Import
from apiproof.support.struct import Struct
from apiproof.support.text import shell_word

THIRD_PARTY, STDLIB, FIRST_PARTY = "third_party", "stdlib", "first_party"


class Package(Struct):
    ecosystem: str
    name: str  # as it is imported: "yaml", "google.cloud.storage", "@scope/kit"
    distribution: str  # as it is installed: "PyYAML"
    version: str | None = None  # installed, else locked
    installed: bool = False
    aliases: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.ecosystem}:{canonical(self.distribution, self.ecosystem)}"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, self.distribution, *self.aliases)

    def is_called(self, name: str) -> bool:
        wanted = canonical(name, self.ecosystem)
        return any(canonical(known, self.ecosystem) == wanted for known in self.names)


class Origin(Struct):
    """Where an import comes from. Code imported from a URL is third-party, and has no package."""

    statement: Import
    kind: str
    package: Package | None = None
    is_asset: bool = False  # a package's stylesheet, font or image

    @property
    def is_a_use(self) -> bool:
        """Types, stylesheets and fonts have no behaviour to prove."""
        return not self.statement.type_only and not self.is_asset


class InstallCommands(Struct):
    """Each is worded for a message, with the folder to run it in."""

    by_name: dict[str, str]  # for each declared package, by its canonical name
    for_locked: str | None  # for whatever else is in the lock file
    may_be_elsewhere: bool = False  # nothing is installed on this disk, and the project may run in a container
    is_unreadable: bool = False  # Yarn Plug'n'Play has installed them

    def by_syncing(self, subject: str) -> InstallCommands:
        """For packages that only `apiproof sync` makes readable."""
        command = sync_command(subject)
        return InstallCommands(dict.fromkeys(self.by_name, command), command)


def required_imports(origins: list[Origin], code: Code) -> list[Origin]:
    """Those of the code's imports that fail if their package is absent, since no guard allows for that."""
    if not origins:
        return []
    guarded_lines = {use.line for use in code.references() if use.is_guarded}
    return [origin for origin in origins if origin.is_a_use and origin.statement.line not in guarded_lines]


def install_command(command: str, folder: str) -> str:
    """`folder` is relative to the project's root."""
    if folder == ".":
        return f"`{command}`"
    return f"`{command}` in {shell_word(folder)}"


def sync_command(subject: str) -> str:
    """The script or folder is relative to the project's root."""
    if subject == ".":
        return "`apiproof sync`"
    if subject.startswith("-"):
        subject = f"./{subject}"
    return f"`apiproof sync {shell_word(subject)}`"


@lru_cache(maxsize=4096)
def canonical(name: str, ecosystem: str | None = None) -> str:
    """PyPI reads `-`, `_` and `.` alike; on npm, lodash.get and lodash-get are different packages."""
    name = name.strip().lower()
    if ecosystem == NPM:
        return name
    words = name.replace("_", "-").replace(".", "-").split("-")
    return "-".join(filter(None, words))


def same_version(one: str, other: str) -> bool:
    """1.2, 1.2.0 and v1.2.0 are one version, as are 2.0rc1 and 2.0.0-rc.1, and 2.1 and its build 2.1+cpu."""
    only_one_names_a_build = ("+" in one) != ("+" in other)
    if only_one_names_a_build:
        one, other = one.partition("+")[0], other.partition("+")[0]
    return one == other or _version_parts(one) == _version_parts(other)


def _version_parts(version: str) -> tuple[list[str], str]:
    """The release's numbers and what follows them, without the zeros and punctuation that make no difference."""
    version = version.strip().lower().removeprefix("v")
    suffix = version.lstrip("0123456789.")
    release = [part.lstrip("0") for part in version.removesuffix(suffix).split(".")]
    while release and not release[-1]:
        release.pop()
    return release, canonical(suffix).replace("-", "")
