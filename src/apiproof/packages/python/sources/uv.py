"""uv's indexes, sources and limits."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from packaging.markers import Marker

from apiproof.packages.package import canonical
from apiproof.packages.python.sources.model import (
    EVERY_PACKAGE,
    PYPI,
    Kind,
    Location,
    Route,
    Sources,
    as_url,
    variable_word,
    with_login,
)
from apiproof.packages.python.sources.uv_settings import Layer, Settings, cutoff
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, expand, string, strings, table, tables
from apiproof.support.settings_files import is_on, read_toml


@dataclass(frozen=True)
class _Index:
    location: Location
    name: str = ""
    is_default: bool = False
    is_explicit: bool = False


def read(home: str, settings: Settings) -> Sources:
    """`home` is the project's folder, or its workspace's."""
    manifests = {folder: read_toml(f"{folder}/pyproject.toml") for folder in members(home)}
    return _read(home, settings, manifests, f"{home}/uv.lock")


def read_for_script(script: str, header: dict[str, Any]) -> Sources | None:
    """None if neither the script's header nor uv's settings say anything of where packages come from."""
    folder = os.path.dirname(script)
    settings = Settings(folder)
    own_settings = table(at(header, "tool", "uv"))
    settings.layers.insert(1, Layer(own_settings, folder))  # after the variables
    if not own_settings and not settings.limits_sources() and not os.path.isfile(f"{script}.lock"):
        return None
    return _read(folder, settings, {folder: header}, f"{script}.lock")


def _read(home: str, settings: Settings, manifests: dict[str, dict[str, Any]], lock: str) -> Sources:
    indexes = _configured_indexes(settings)
    sources = Sources("uv", _default_route(indexes, settings))
    declared = []
    for folder, manifest in manifests.items():
        declared += [_index_of(entry, folder) for entry in tables(at(manifest, "tool", "uv", "index"))]
    locked = _locked_registries(lock)
    for name, url in locked.items():
        if not any(_is_at(index.location, url) for index in [*indexes, *declared]):
            _follow_lock(name, url, sources)
    for manifest in manifests.values():
        if name := string(at(manifest, "project", "name")):
            sources.refuse_own(name)
        for name, entries in table(at(manifest, "tool", "uv", "sources")).items():
            _pin(name, tables(entries), [*indexes, *declared], locked.get(canonical(name)), sources)
    _add_limits(settings, table(at(manifests[home], "tool", "uv")), sources)
    return sources


def members(home: str) -> list[str]:
    """The folder itself, and those of its workspace."""
    workspace = at(read_toml(f"{home}/pyproject.toml"), "tool", "uv", "workspace")
    folders = [home]
    excluded = []
    for pattern in strings(at(workspace, "members")):
        folders += expand(Inputs(), home, pattern)
    for pattern in strings(at(workspace, "exclude")):
        excluded += expand(Inputs(), home, pattern)
    return [folder for folder in folders if folder == home or folder not in excluded]


def _configured_indexes(settings: Settings) -> list[_Index]:
    """The older settings come after every `index`, whatever file has them. Of two with one name, the first counts."""
    indexes: list[_Index] = []
    for layer in settings.layers:
        for entry in tables(layer.values.get("index")):
            index = _index_of(entry, layer.folder)
            if not index.name or all(index.name != earlier.name for earlier in indexes):
                indexes.append(index)
    for key, is_default in (("extra-index-url", False), ("index-url", True)):
        for layer in settings.layers:
            for url in strings(layer.values.get(key)):
                indexes.append(_index_of({"url": url, "default": is_default}, layer.folder))
    return indexes


def _index_of(entry: dict[str, Any], folder: str) -> _Index:
    name = string(entry.get("name"))
    prefix = f"UV_INDEX_{variable_word(name)}"
    url = as_url(string(entry.get("url")), folder)
    url = with_login(url, os.environ.get(f"{prefix}_USERNAME", ""), os.environ.get(f"{prefix}_PASSWORD", ""))
    kind = Kind.LINKS if entry.get("format") == "flat" else Kind.INDEX
    statuses = entry.get("ignore-error-codes")
    location = Location(kind, url, ignored_statuses=tuple(statuses) if isinstance(statuses, list) else ())
    return _Index(location, name, is_on(entry.get("default")), is_on(entry.get("explicit")))


def _default_route(indexes: list[_Index], settings: Settings) -> Route:
    links = []
    for layer in settings.layers:
        links += [Location(Kind.LINKS, as_url(url, layer.folder)) for url in strings(layer.values.get("find-links"))]
    if is_on(settings.first("no-index")):
        return Route.only(*links)
    defaults = [index for index in indexes if index.is_default] or [_Index(PYPI)]
    in_order = [*(index for index in indexes if not index.is_default), defaults[0]]
    locations = [index.location for index in in_order if not index.is_explicit]
    strategy = settings.first("index-strategy")
    if strategy == "unsafe-best-match":
        return Route.only(*locations, *links)
    stages = tuple((location,) for location in locations)
    return Route(stages, always=tuple(links), falls_through=strategy == "unsafe-first-match")


def _locked_registries(lock: str) -> dict[str, str]:
    registries = {}
    for entry in tables(read_toml(lock).get("package")):
        if registry := string(at(entry, "source", "registry")):
            registries[canonical(string(entry.get("name")))] = as_url(registry, os.path.dirname(lock))
    return registries


def _follow_lock(name: str, url: str, sources: Sources) -> None:
    """It was locked from an index that only a command line named. Any other would have a mere namesake."""
    known = [*sources.default.always, *(location for stage in sources.default.stages for location in stage)]
    if not any(_is_at(location, url) for location in known):
        locations = [Location(Kind.INDEX, url)]
        if url.startswith("file:"):  # it may be a plain folder of wheels
            locations.append(Location(Kind.LINKS, url))
        sources.routes[name] = Route((tuple(locations),), locked_url=url)


def _pin(name: str, entries: list[dict[str, Any]], indexes: list[_Index], locked: str | None, sources: Sources) -> None:
    entries = [entry for entry in entries if _holds_here(string(entry.get("marker")))]
    if not entries:
        return
    if any("index" not in entry for entry in entries):
        sources.refuse_unindexed(name, "pyproject.toml")
        return
    locations = set()
    for entry in entries:
        named = [index.location for index in indexes if index.name == entry["index"]]
        locations.update(named[:1])
    if len(locations) > 1 and locked:
        locations = {location for location in locations if _is_at(location, locked)}
    if len(locations) == 1:
        sources.routes[canonical(name)] = Route.only(*locations)
    else:
        sources.refusals[canonical(name)] = f"tool.uv.sources does not tie {name} to one index that uv's settings have"


def _holds_here(marker: str) -> bool:
    """One that depends on the project's Python, or cannot be read, may hold."""
    try:
        return not marker or "python" in marker or "extra" in marker or Marker(marker).evaluate()
    except ValueError:
        return True


def _add_limits(settings: Settings, project_settings: dict[str, Any], sources: Sources) -> None:
    for names in [*settings.joined("no-build-package"), *settings.joined("only-binary")]:
        sources.only_binary += names.split(",")
    if is_on(settings.first("no-build")):
        sources.only_binary.append(EVERY_PACKAGE)
    for host in [*settings.joined("allow-insecure-host"), *settings.joined("trusted-host")]:
        sources.trust(host if "://" in host else f"//{host}")
    sources.certificate = os.environ.get("SSL_CERT_FILE", "")
    sources.client_certificate = os.environ.get("SSL_CLIENT_CERT", "")
    sources.uses_keyring = settings.first("keyring-provider") == "subprocess"
    sources.constraints = strings(project_settings.get("constraint-dependencies"))
    sources.overrides = strings(project_settings.get("override-dependencies"))
    sources.published_before[EVERY_PACKAGE] = cutoff(settings.first("exclude-newer"))
    for name, setting in table(settings.first("exclude-newer-package")).items():
        sources.published_before[canonical(name)] = cutoff(setting)


def _is_at(location: Location, url: str) -> bool:
    return _without_login(location.url) == _without_login(url)


def _without_login(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2], parts.path.rstrip("/")
