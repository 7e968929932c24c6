"""pip reads its own config. This adds the options in the project's requirements files."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical
from apiproof.packages.python.requirements_file import RequirementsFile
from apiproof.packages.python.sources.model import Kind, Location, Route, Sources, as_url

_CONFIGURED = Route.only(Location(Kind.PIPS_INDEXES), Location(Kind.PIPS_LINKS))


def read(requirements: list[RequirementsFile]) -> Sources:
    """A package goes by the first file that names it and has such options. Any other goes by the first file."""
    sources = Sources("pip", _CONFIGURED)
    if requirements:
        sources.default = _route_of(requirements[0])
    for content in requirements:
        route = _route_of(content)
        if route != _CONFIGURED:
            for line in content.lines:
                sources.routes.setdefault(canonical(line.requirement.name), route)
        _add_switches(content, sources)
    return sources


def _add_switches(content: RequirementsFile, sources: Sources) -> None:
    for option in content.options:
        if option.name == "--trusted-host":
            sources.trusted_hosts.append(option.value)
        elif option.name == "--only-binary":
            sources.only_binary += option.value.split(",")


def _route_of(content: RequirementsFile) -> Route:
    indexes = [Location(Kind.PIPS_INDEXES)]
    links = [Location(Kind.PIPS_LINKS)]
    for option in content.options:
        url = as_url(option.value, os.path.dirname(option.file))
        if option.name == "--index-url":
            indexes = [Location(Kind.INDEX, url)]
        elif option.name == "--extra-index-url":
            indexes.append(Location(Kind.INDEX, url))
        elif option.name == "--find-links":
            links.append(Location(Kind.LINKS, url))
    if any(option.name == "--no-index" for option in content.options):
        return Route.only(*links)
    return Route.only(*indexes, *links)
