"""What is installed in a Python environment, read from its metadata."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical
from apiproof.packages.python.discovery import site_folders
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct


class Distribution(Struct):
    name: str
    version: str | None
    site: str  # the folder that holds it, if it is installed
    source: str  # the folder that it was installed from, if it was


class Installed:
    def __init__(self, prefix: str) -> None:
        self._sites = [(site, *_catalog(site)) for site in site_folders(prefix)]

    def distribution(self, name: str) -> Distribution | None:
        for site, entries, _ in self._sites:
            if entry := entries.get(canonical(name)):
                info, source = entry
                fields = headers(os.path.join(site, info))
                return Distribution(fields.get("name") or name, fields.get("version"), site, source)
        return None

    def sources(self) -> list[str]:
        """The folders that distributions were installed from."""
        return [source for _, entries, _ in self._sites for _, source in entries.values() if source]

    def modules_of(self, name: str) -> list[str]:
        return [module for _, _, owners in self._sites for module, found in owners.items() if canonical(name) in found]

    def providers(self, module: str) -> tuple[str, list[str]] | None:
        """The longest start of the module's name that belongs to a distribution, and the ones that give it."""
        while module:
            for _, _, owners in self._sites:
                if module in owners:
                    return module, owners[module]
            module = module.rpartition(".")[0]
        return None


def headers(info: str) -> dict[str, str]:
    """The name and version in a .dist-info or .egg-info, from its metadata or else from its own name."""
    name, _, version = os.path.splitext(os.path.basename(info))[0].partition("-")
    fields = {"name": name, **({"version": version.partition("-")[0]} if version else {})}
    text = files.head(f"{info}/METADATA", 2048) or files.head(f"{info}/PKG-INFO", 2048) or files.head(info, 2048)
    for line in reversed(files.plain(text).partition("\n\n")[0].split("\n")):
        key, _, value = line.partition(":")
        if key.lower() in ("name", "version") and value.strip():
            fields[key.lower()] = value.strip()
    return fields


def _catalog(site: str) -> tuple[dict[str, tuple[str, str]], dict[str, list[str]]]:
    def survey(inputs: Inputs) -> tuple[dict[str, tuple[str, str]], dict[str, list[str]]]:
        from apiproof.packages.python import site_packages

        return site_packages.survey(inputs, site)

    return cached("site-packages", site, survey)
