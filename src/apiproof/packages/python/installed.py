"""What is installed in a Python environment, read from its metadata."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical
from apiproof.packages.python.discovery import site_folders
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEADERS_SIZE = 2048


class Distribution(Struct):
    name: str
    version: str | None


class Site(Struct):
    """One site-packages folder. Distributions go by their canonical names."""

    folder: str
    metadata: dict[str, str]  # each distribution's .dist-info or .egg-info
    sources: dict[str, str]  # the folder that each was installed from, or "" if it came from an index
    owners: dict[str, list[str]]  # the distributions that give each import name

    def distribution(self, name: str) -> Distribution:
        distribution = read_metadata(os.path.join(self.folder, self.metadata[canonical(name)]))
        if not distribution.name:
            return distribution.replace(name=name)
        return distribution


class Installed:
    def __init__(self, prefix: str) -> None:
        self._sites = [_read_site(folder) for folder in site_folders(prefix)]

    def distribution(self, name: str) -> Distribution | None:
        site = self._site_of(name)
        return site.distribution(name) if site else None

    def metadata_folders(self) -> dict[str, str]:
        """Each distribution's .dist-info or .egg-info, by its canonical name."""
        folders: dict[str, str] = {}
        for site in self._sites:
            for name, info in site.metadata.items():
                folders.setdefault(name, os.path.join(site.folder, info))
        return folders

    def source_of(self, name: str) -> str:
        """The folder that the distribution was installed from, if it was."""
        site = self._site_of(name)
        return site.sources[canonical(name)] if site else ""

    def sources(self) -> list[str]:
        """The folders that distributions were installed from."""
        sources = []
        for site in self._sites:
            sources += [source for source in site.sources.values() if source]
        return sources

    def modules_of(self, name: str) -> list[str]:
        wanted = canonical(name)
        modules = []
        for site in self._sites:
            modules += [module for module, owners in site.owners.items() if wanted in owners]
        return modules

    def paths_of(self, name: str) -> list[str]:
        """Where the distribution's modules are on disk, the public ones first."""
        site = self._site_of(name)
        if not site:
            return []
        paths = []
        for module in self.modules_of(site.distribution(name).name):
            stem = f"{site.folder}/{module.replace('.', '/')}"
            paths += [path for path in (stem, f"{stem}.py") if os.path.exists(path)]
        if not paths:
            return [self.source_of(name) or site.folder]
        return sorted(paths, key=lambda path: "/_" in path.removeprefix(site.folder))

    def providers(self, module: str) -> tuple[str, list[str]] | None:
        """The longest start of the module's name that belongs to a distribution, and the ones that give it."""
        while module:
            for site in self._sites:
                if module in site.owners:
                    return module, site.owners[module]
            module = module.rpartition(".")[0]
        return None

    def _site_of(self, name: str) -> Site | None:
        for site in self._sites:
            if canonical(name) in site.metadata:
                return site
        return None


def read_metadata(info: str) -> Distribution:
    """What a .dist-info or .egg-info says of itself: in its headers, or else by its own name."""
    name, _, rest = os.path.splitext(os.path.basename(info))[0].partition("-")
    version = rest.partition("-")[0] if rest else None
    headers = _headers(info)
    return Distribution(headers.get("name", name), headers.get("version", version))


def _headers(info: str) -> dict[str, str]:
    text = (
        files.head(f"{info}/METADATA", _HEADERS_SIZE)
        or files.head(f"{info}/PKG-INFO", _HEADERS_SIZE)
        or files.head(info, _HEADERS_SIZE)  # an .egg-info may be a single file
    )
    headers: dict[str, str] = {}
    for line in files.plain(text).partition("\n\n")[0].split("\n"):
        key, _, value = line.partition(":")
        if value.strip():
            headers.setdefault(key.lower(), value.strip())
    return headers


def _read_site(folder: str) -> Site:
    def index(inputs: Inputs) -> dict[str, Any]:
        from apiproof.packages.python.site_packages import index_distributions

        return index_distributions(inputs, folder)

    return Site(folder=folder, **cached("site-packages", folder, index))
