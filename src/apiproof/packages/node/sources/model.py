"""What every tool's settings are translated into: an .npmrc, and a rule for install scripts."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from fnmatch import fnmatchcase
from typing import Any

from apiproof.packages.node import ranges
from apiproof.support.documents import string, table
from apiproof.support.settings_files import read_text

_NPMRC_LINE = re.compile(r"(?m)^[ \t]*([^\s#;=][^=\n]*?)[ \t]*=[ \t]*(.*?)[ \t]*$")
_PATH_SETTINGS = ("cafile", "certfile", "keyfile")
_SELECTOR = re.compile(r"(@?[^@]+)(?:@(.+))?")
_PLAIN_OVERRIDE = re.compile(r"(?:\*\*/)?((?:@[\w.-]+/)?[\w.-]+)")


@dataclass
class Scripts:
    """Each entry is a name or a pattern, with a range of versions if it is for only those."""

    run_by_default: bool
    allowed: list[str] = field(default_factory=list)
    denied: list[str] = field(default_factory=list)

    def allows(self, name: str, version: str) -> bool:
        if any(_selects(entry, name, version) for entry in self.denied):
            return False
        return self.run_by_default or any(_selects(entry, name, version) for entry in self.allowed)

    def add_choices(self, choices: dict[str, Any]) -> None:
        """From a table of true and false."""
        self.allowed += [entry for entry, choice in choices.items() if choice is True]
        self.denied += [entry for entry, choice in choices.items() if choice is not True]


@dataclass
class Sources:
    tool: str
    scripts: Scripts
    npmrc: dict[str, str] = field(default_factory=dict, repr=False)  # with credentials
    reads_npm_settings: bool = True  # the user's .npmrc, and the npm_config_ variables
    ignored_variables: list[str] = field(default_factory=list)  # in lower case
    installs_peers: bool = True
    manifest_fields: dict[str, Any] = field(default_factory=dict)  # of package.json, that npm obeys
    overrides: dict[str, Any] = field(default_factory=dict)
    minimum_age: timedelta | None = None  # of a release
    exempt_from_age: list[str] = field(default_factory=list)

    def set_registry(self, url: str, scope: str = "") -> None:
        if url and scope:
            self.npmrc[f"@{scope.removeprefix('@')}:registry"] = url
        elif url:
            self.npmrc["registry"] = url

    def set_for_registry(self, url: str, key: str, value: str) -> None:
        """An empty value removes the setting."""
        setting = f"//{url.partition('//')[2].rstrip('/')}/:{key}"
        self.npmrc.pop(setting, None)
        if url and value:
            self.npmrc[setting] = value

    def add_overrides(self, overrides: object) -> None:
        """Those of another tool's that npm reads the same way: a version for a package, wherever it is."""
        for selector, version in table(overrides).items():
            match = _PLAIN_OVERRIDE.fullmatch(str(selector))
            is_version = ":" not in string(version).removeprefix("npm:") and string(version) not in ("", "-")
            if match and is_version:
                self.overrides[match[1]] = version

    def published_before(self, names: list[str]) -> str | None:
        is_exempt = all(any(_selects(entry, name, "") for entry in self.exempt_from_age) for name in names)
        if not self.minimum_age or is_exempt:
            return None
        return (datetime.now(timezone.utc) - self.minimum_age).isoformat()


def read_npmrc(*paths: str) -> dict[str, str]:
    """The later file wins. Variables are left for npm to fill in."""
    settings: dict[str, str] = {}
    for path in paths:
        for key, value in _NPMRC_LINE.findall(read_text(path)):
            if key.endswith(_PATH_SETTINGS) and not value.startswith(("$", "~", '"')):
                value = os.path.join(os.path.dirname(path), value)
            if key.endswith("[]") and key in settings:
                value = f"{settings[key]}\n{key}={value}"
            settings[key] = value
    return settings


def user_npmrc() -> dict[str, str]:
    path = os.environ.get("NPM_CONFIG_USERCONFIG") or os.environ.get("npm_config_userconfig")  # noqa: SIM112
    return read_npmrc(path or os.path.expanduser("~/.npmrc"))


def _selects(entry: str, name: str, version: str) -> bool:
    match = _SELECTOR.fullmatch(str(entry))
    if not match or not fnmatchcase(name, match[1]):
        return False
    return not version or ranges.admits(match[2] or "*", version)
