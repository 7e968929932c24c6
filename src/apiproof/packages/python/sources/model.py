"""What every tool's settings are translated into. `drivers/pip_driver.py` gets this as JSON, and makes pip obey it."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from urllib.parse import quote, urlsplit

from apiproof.packages.package import canonical

EVERY_PACKAGE = ":all:"  # as pip's --only-binary spells it


class Kind(str, Enum):
    INDEX = "index"  # a page for each package
    LINKS = "links"  # one page or folder of files
    PYPI = "pypi"
    PIPS_INDEXES = "pip's indexes"  # whichever pip's own settings name
    PIPS_LINKS = "pip's links"


@dataclass(frozen=True)
class Location:
    kind: Kind
    url: str = field(default="", repr=False)  # with its credentials
    excluded: tuple[str, ...] = ()  # patterns for the packages that never come from here
    ignored_statuses: tuple[int, ...] = ()  # besides 404, those that mean "not here"


PYPI = Location(Kind.PYPI)


@dataclass(frozen=True)
class Route:
    """Where one package is looked for. A stage's locations are pooled, and the first stage that has it is the last."""

    stages: tuple[tuple[Location, ...], ...]
    always: tuple[Location, ...] = ()  # pooled with whichever stage that is
    falls_through: bool = False  # a stage that has the package, but not the wanted version, is passed over
    locked_url: str = ""  # if only a lock file names it. Where that is PyPI, the default route stands in as its mirror.

    @classmethod
    def only(cls, *locations: Location) -> Route:
        return cls((locations,))


@dataclass
class Sources:
    """Packages go by their canonical names."""

    tool: str
    default: Route
    routes: dict[str, Route] = field(default_factory=dict)  # by a name, or a pattern with `*`
    refusals: dict[str, str] = field(default_factory=dict)  # why no index may be asked for a package
    only_binary: list[str] = field(default_factory=list)  # never built from source
    trusted_hosts: list[str] = field(default_factory=list)
    certificate: str = ""
    client_certificate: str = ""
    uses_keyring: bool = False
    constraints: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)  # these replace what packages require
    published_before: dict[str, float | None] = field(default_factory=dict)  # by a name or EVERY_PACKAGE

    def refuse_unindexed(self, name: str, manifest: str) -> None:
        reason = (
            f"{os.path.basename(manifest)} takes {name} from a folder, a repository or a URL, and not from an index"
        )
        self.refusals.setdefault(canonical(name), reason)

    def refuse_own(self, name: str) -> None:
        self.refusals[canonical(name)] = f"{name} is a package of this project, and does not come from an index"

    def trust(self, url: str) -> None:
        self.trusted_hosts.append(urlsplit(url).netloc.rpartition("@")[2])


def as_url(location: str, folder: str) -> str:
    """A path is relative to the folder of the file that names it."""
    if "://" in location or location.startswith("file:"):
        return location
    return Path(os.path.abspath(os.path.join(folder, os.path.expanduser(location)))).as_uri()


def with_login(url: str, username: str, password: str) -> str:
    if not username and not password:
        return url
    parts = urlsplit(url)
    username = quote(username, safe="") or parts.username or ""
    host = parts.netloc.rpartition("@")[2]
    return parts._replace(netloc=f"{username}:{quote(password, safe='')}@{host}").geturl()


def variable_word(name: str) -> str:
    """An index's name, as it is in the name of a variable."""
    return "".join(character if character.isalnum() else "_" for character in name.upper())
