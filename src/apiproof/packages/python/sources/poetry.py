"""Poetry's sources, with the credentials in its config."""

from __future__ import annotations

import os
import sys
from typing import Any

from apiproof.packages.package import canonical
from apiproof.packages.python.declared import poetry_dependencies
from apiproof.packages.python.sources.model import PYPI, Kind, Location, Route, Sources, variable_word, with_login
from apiproof.support.documents import at, string, strings, table, tables
from apiproof.support.settings_files import read_toml, user_config_folder


def read(home: str) -> Sources:
    manifest = read_toml(f"{home}/pyproject.toml")
    config = _Config(home)
    entries = tables(at(manifest, "tool", "poetry", "source"))
    locations = {_name_of(entry): _location_of(entry, config) for entry in entries}
    sources = Sources("Poetry", _default_route(entries, locations))
    for dependencies in [*poetry_dependencies(manifest), table(at(manifest, "tool", "poetry", "dev-dependencies"))]:
        for name, constraints in dependencies.items():
            _pin(name, tables(constraints), {"pypi": PYPI, **locations}, sources)
    for entry in entries:
        _add_certificates(entry, config, sources)
    for names in strings(config.get("installer", "only-binary")):
        sources.only_binary += names.split(",")
    return sources


class _Config:
    def __init__(self, home: str) -> None:
        folder = os.environ.get("POETRY_CONFIG_DIR") or os.environ.get("POETRY_HOME") or _user_folder()
        paths = (f"{home}/poetry.toml", f"{folder}/auth.toml", f"{folder}/config.toml")
        self._documents = [read_toml(path) for path in paths]

    def get(self, *keys: str) -> object:
        if value := os.environ.get("_".join(["POETRY", *map(variable_word, keys)])):
            return value
        for document in self._documents:
            if at(document, *keys) is not None:
                return at(document, *keys)
        return None


def _user_folder() -> str:
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support/pypoetry")
    return f"{user_config_folder()}/pypoetry"


def _name_of(entry: dict[str, Any]) -> str:
    return string(entry.get("name")).lower()


def _location_of(entry: dict[str, Any], config: _Config) -> Location:
    name, url = string(entry.get("name")), string(entry.get("url"))
    if not url and name.lower() == "pypi":
        return PYPI
    username = string(config.get("http-basic", name, "username"))
    password = string(config.get("http-basic", name, "password"))
    is_single_page = url.endswith(".html")
    return Location(Kind.LINKS if is_single_page else Kind.INDEX, with_login(url, username, password))


def _default_route(entries: list[dict[str, Any]], locations: dict[str, Location]) -> Route:
    """The primary sources are pooled. PyPI is one only if there is no other, and it has no entry of its own."""
    primary = []
    supplemental = []
    for entry in entries:
        priority = entry.get("priority", "secondary" if entry.get("secondary") else "primary")
        if priority in ("primary", "default"):
            primary.append(locations[_name_of(entry)])
        elif priority != "explicit":
            supplemental.append((locations[_name_of(entry)],))
    if not primary and "pypi" not in locations:
        primary.append(PYPI)
    return Route((tuple(primary), *supplemental), falls_through=True)


def _pin(name: str, constraints: list[dict[str, Any]], locations: dict[str, Location], sources: Sources) -> None:
    named = {string(constraint["source"]).lower() for constraint in constraints if "source" in constraint}
    if len(named) == 1 and named <= locations.keys():
        sources.routes[canonical(name)] = Route.only(locations[named.pop()])
    elif named:
        sources.refusals[canonical(name)] = f"pyproject.toml does not tie {name} to one source that it has"


def _add_certificates(entry: dict[str, Any], config: _Config, sources: Sources) -> None:
    name = string(entry.get("name"))
    certificate = config.get("certificates", name, "cert")
    if certificate in (False, "false"):
        sources.trust(string(entry.get("url")))
    elif os.path.isfile(string(certificate)):
        sources.certificate = string(certificate)
    if client_certificate := string(config.get("certificates", name, "client-cert")):
        sources.client_certificate = client_certificate
