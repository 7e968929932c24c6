"""Pipenv's sources. A package comes from the first, unless it names another."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical
from apiproof.packages.python.sources.model import PYPI, Kind, Location, Route, Sources
from apiproof.support.documents import string, table, tables
from apiproof.support.settings_files import read_toml


def read(home: str) -> Sources:
    pipfile = read_toml(f"{home}/Pipfile")
    sources = Sources("Pipenv", Route.only(PYPI))
    routes = {}
    for entry in reversed(tables(pipfile.get("source"))):
        url = os.path.expandvars(string(entry.get("url")))
        sources.default = routes[string(entry.get("name"))] = Route.only(Location(Kind.INDEX, url))
        if entry.get("verify_ssl") is False:
            sources.trust(url)
    for section in pipfile.values():
        for name, entry in table(section).items():
            index = string(table(entry).get("index"))
            if index in routes:
                sources.routes[canonical(name)] = routes[index]
            elif index:
                sources.refusals[canonical(name)] = f"the Pipfile has no source {index}, which it ties {name} to"
    return sources
