"""PDM's sources, from the project and from its config."""

from __future__ import annotations

import os
import sys
from typing import Any

from apiproof.packages.package import canonical
from apiproof.packages.python.sources.model import EVERY_PACKAGE, Kind, Location, Route, Sources, as_url, with_login
from apiproof.packages.python.sources.uv_settings import cutoff
from apiproof.support.documents import at, string, strings, table, tables
from apiproof.support.settings_files import is_on, read_toml, user_config_folder

_DEFAULT = "pypi"
_VARIABLES = ("url", "username", "password", "verify_ssl")


def read(home: str) -> Sources:
    settings = at(read_toml(f"{home}/pyproject.toml"), "tool", "pdm")
    entries = _entries(tables(at(settings, "source")), _config(home))
    locations = [_location_of(entry, home) for entry in entries]
    sources = Sources("PDM", Route.only(*locations))
    if is_on(at(settings, "resolution", "respect-source-order")):
        sources.default = Route(tuple((location,) for location in locations), falls_through=True)
    including: dict[str, list[Location]] = {}
    for entry, location in zip(entries, locations, strict=True):
        for pattern in strings(entry.get("include_packages")):
            including.setdefault(canonical(pattern), []).append(location)
        if not is_on(entry.get("verify_ssl", True)):
            sources.trust(location.url)
        sources.certificate = string(entry.get("ca_certs")) or sources.certificate
    sources.routes = {pattern: Route.only(*included) for pattern, included in including.items()}
    for names in strings(os.environ.get("PDM_ONLY_BINARY") or at(settings, "resolution", "only-binary")):
        sources.only_binary += names.split(",")
    for name, version in table(at(settings, "resolution", "overrides")).items():
        sources.overrides.append(_override(name, string(version)))
    sources.published_before[EVERY_PACKAGE] = cutoff(at(settings, "resolution", "exclude-newer"))
    return sources


def _config(home: str) -> dict[str, Any]:
    """The `pypi` section: the default index's settings, and a table for each other index."""
    user_folder = user_config_folder()
    if sys.platform == "darwin":
        user_folder = os.path.expanduser("~/Library/Application Support")
    config: dict[str, Any] = {}
    for path in (os.environ.get("PDM_CONFIG_FILE") or f"{user_folder}/pdm/config.toml", f"{home}/pdm.toml"):
        for key, value in table(read_toml(path).get("pypi")).items():
            config[key] = {**table(config.get(key)), **value} if isinstance(value, dict) else value
    for key in _VARIABLES:
        if value := os.environ.get(f"PDM_PYPI_{key.upper()}"):
            config[key] = value
    return config


def _entries(declared: list[dict[str, Any]], config: dict[str, Any]) -> list[dict[str, Any]]:
    """The config fills in what the project leaves out, and adds its own indexes unless it is told not to."""
    stored = {name: entry for name, entry in config.items() if isinstance(entry, dict)}
    stored[_DEFAULT] = {key: value for key, value in config.items() if key not in stored}
    entries = {}
    for entry in declared:
        name = string(entry.get("name"))
        entries[name] = {**stored.get(name, {}), **entry}
    if is_on(os.environ.get("PDM_IGNORE_STORED_INDEX") or config.get("ignore_stored_index")):
        return list(entries.values())
    if _DEFAULT not in entries:
        entries = {_DEFAULT: stored[_DEFAULT], **entries}
    for name, entry in stored.items():
        if "url" in entry:
            entries.setdefault(name, entry)
    return list(entries.values())


def _location_of(entry: dict[str, Any], home: str) -> Location:
    excluded = tuple(canonical(pattern) for pattern in strings(entry.get("exclude_packages")))
    url = string(entry.get("url")).replace("file:///${PROJECT_ROOT}", home)
    if not url:
        return Location(Kind.PYPI, excluded=excluded)
    username, password = (os.path.expandvars(string(entry.get(key))) for key in ("username", "password"))
    kind = Kind.LINKS if entry.get("type") == "find_links" else Kind.INDEX
    return Location(kind, with_login(as_url(os.path.expandvars(url), home), username, password), excluded)


def _override(name: str, version: str) -> str:
    if "://" in version:
        return f"{name} @ {version}"
    if version[:1].isdigit():
        return f"{name}=={version}"
    return f"{name}{version}"
