"""Bun's registries, and the packages whose install scripts the project trusts."""

from __future__ import annotations

import base64
import os

from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.sources.model import Scripts, Sources, read_npmrc
from apiproof.support.documents import at, string, strings, table
from apiproof.support.settings_files import is_on, read_toml, user_config_folder


def read(home: str, package_folder: str) -> Sources:
    manifest = read_manifest(home)
    scripts = Scripts(run_by_default=False, allowed=strings(manifest.get("trustedDependencies")))
    sources = Sources("Bun", scripts, read_npmrc(f"{home}/.npmrc"))
    for path in (os.path.expanduser("~/.bunfig.toml"), f"{user_config_folder()}/.bunfig.toml", f"{home}/bunfig.toml"):
        settings = read_toml(path).get("install")
        _add_registry(at(settings, "registry"), "", sources)
        for scope, entry in table(at(settings, "scopes")).items():
            _add_registry(entry, scope, sources)
        if is_on(at(settings, "ignoreScripts")):
            scripts.allowed.clear()
    sources.set_registry(os.environ.get("BUN_CONFIG_REGISTRY", ""))
    sources.add_overrides(manifest.get("resolutions"))
    sources.add_overrides(manifest.get("overrides"))
    return sources


def _add_registry(entry: object, scope: str, sources: Sources) -> None:
    """An entry is a URL, or a table with one and its credentials."""
    fields = {key: os.path.expandvars(string(value)) for key, value in table(entry).items()}
    url = fields.get("url") or os.path.expandvars(string(entry))
    sources.set_registry(url, scope)
    sources.set_for_registry(url, "_authToken", fields.get("token", ""))
    if "username" in fields:
        login = f"{fields['username']}:{fields.get('password', '')}"
        sources.set_for_registry(url, "_auth", base64.b64encode(login.encode()).decode())
