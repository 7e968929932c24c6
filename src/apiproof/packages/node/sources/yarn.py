"""Yarn's registries and install scripts. Yarn 1 adds to npm's settings; from 2 on it has only its own."""

from __future__ import annotations

import base64
import os
import re
import tempfile
from datetime import timedelta
from functools import cache
from typing import Any

from apiproof.packages.node import ranges
from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.sources.model import Scripts, Sources, read_npmrc, user_npmrc
from apiproof.support import files, process
from apiproof.support.documents import at, string, strings, table
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import is_on, read_text, read_yaml

_YARNRC_LINE = re.compile(r"""(?m)^["']?([^\s"'#]+?)["']?:?[ \t]+["']?(.*?)["']?[ \t]*$""")
_SCRIPT_SWITCHES = ("ignore-scripts", "--ignore-scripts", "--install.ignore-scripts", "--add.ignore-scripts")
_NPM_TIMEOUT = 30
_VERSION = re.compile(r"yarn[@-](\d+\.\d+\.\d+)")
_RUN_SCRIPTS_BY_DEFAULT = "<4.14"
_VARIABLE = re.compile(r"\$\{(\w+)(?:(:?-)([^}]*))?\}")
_SETTING_BY_VARIABLE = {
    "YARN_NPM_REGISTRY_SERVER": "npmRegistryServer",
    "YARN_NPM_AUTH_TOKEN": "npmAuthToken",
    "YARN_NPM_AUTH_IDENT": "npmAuthIdent",
    "YARN_ENABLE_SCRIPTS": "enableScripts",
}
_NPMRC_KEYS = {"httpProxy": "proxy", "httpsProxy": "https-proxy", "httpsCaFilePath": "cafile"}
_AGE = re.compile(r"(\d+) *([wdhms]?)")
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds", "": "minutes"}


def read(home: str, package_folder: str) -> Sources:
    """Both read the user's file, and then one in each folder down to the package's."""
    folders = [os.path.expanduser("~"), *reversed(list(files.upward(package_folder)))]
    manifest = read_manifest(home)
    sources = _read_modern(folders, manifest) if _is_modern(home, manifest) else _read_classic(folders)
    sources.installs_peers = False
    sources.add_overrides(manifest.get("resolutions"))
    return sources


def _is_modern(home: str, manifest: dict[str, Any]) -> bool:
    if lock := files.head(f"{home}/yarn.lock", 1000).strip():
        return "__metadata:" in lock
    return os.path.isfile(f"{home}/.yarnrc.yml") or bool(
        re.match(r"yarn@[2-9]", string(manifest.get("packageManager")))
    )


def _read_classic(folders: list[str]) -> Sources:
    """For a registry, any .npmrc wins over any .yarnrc."""
    yarnrc: dict[str, str] = {}
    for folder in folders:
        yarnrc.update(_YARNRC_LINE.findall(read_text(f"{folder}/.yarnrc")))
    npmrc = user_npmrc() | read_npmrc(*(f"{folder}/.npmrc" for folder in folders[1:]))
    switches = [os.environ.get("YARN_IGNORE_SCRIPTS"), *(yarnrc.get(key) for key in _SCRIPT_SWITCHES)]
    sources = Sources("Yarn", Scripts(run_by_default=not any(map(is_on, switches))))
    for key, value in yarnrc.items():
        if key.endswith(":registry") or key in ("registry", "proxy", "https-proxy", "cafile", "strict-ssl"):
            sources.npmrc[key] = value
    sources.npmrc |= npmrc
    for flag in ("--registry", "--install.registry", "--add.registry"):
        sources.set_registry(yarnrc.get(flag, ""))
    sources.set_registry(os.environ.get("YARN_REGISTRY", ""))
    return sources


def _read_modern(folders: list[str], manifest: dict[str, Any]) -> Sources:
    settings = _modern_settings(folders)
    sources = Sources("Yarn", _modern_scripts(settings, manifest), reads_npm_settings=False)
    scopes = table(settings.get("npmScopes"))
    default_url = _filled(settings.get("npmRegistryServer")) or _public_registry()
    sources.set_registry(default_url)
    urls = {scope: _filled(at(entry, "npmRegistryServer")) or default_url for scope, entry in scopes.items()}
    # A login is the scope's, or else its registry's, or else the general one.
    for url in [default_url, *urls.values()]:
        _add_login(url, settings, sources)
    for url, entry in table(settings.get("npmRegistries")).items():
        _add_login(_filled(url), table(entry), sources, replaces=True)
    for scope, url in urls.items():
        sources.set_registry(url, scope)
        _add_login(url, table(scopes[scope]), sources)
    for key, npmrc_key in _NPMRC_KEYS.items():
        if value := _filled(settings.get(key)):
            sources.npmrc[npmrc_key] = value
    if age := _AGE.fullmatch(str(settings.get("npmMinimalAgeGate"))):
        sources.minimum_age = timedelta(**{_UNITS[age[2]]: int(age[1])})
        sources.exempt_from_age = strings(settings.get("npmPreapprovedPackages"))
    return sources


@cache
def _public_registry() -> str:
    """The one that npm uses when nothing is configured."""
    npm = process.find("npm")
    if npm is None:
        raise Undecided("npm was not found on PATH")
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "config", "get", "registry", f"--prefix={folder}", f"--globalconfig={folder}/none"]
        env = {"PATH": os.environ["PATH"], "HOME": folder}
        finished = process.run(command, cwd=folder, timeout=_NPM_TIMEOUT, env=env, errors=False)
    if finished.code != 0:
        raise Undecided("npm could not name its default registry")
    return finished.text.strip()


def _modern_settings(folders: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for folder in folders:
        settings = _merged(settings, read_yaml(f"{folder}/{os.environ.get('YARN_RC_FILENAME', '.yarnrc.yml')}"))
    for variable, key in _SETTING_BY_VARIABLE.items():
        if variable in os.environ:
            settings[key] = os.environ[variable]
    return settings


def _merged(outer: dict[str, Any], inner: dict[str, Any]) -> dict[str, Any]:
    merged = dict(outer)
    for key, value in inner.items():
        merged[key] = _merged(table(outer.get(key)), value) if isinstance(value, dict) else value
    return merged


def _modern_scripts(settings: dict[str, Any], manifest: dict[str, Any]) -> Scripts:
    """A Yarn whose version is not known counts as one that runs none."""
    version = _VERSION.search(f"{manifest.get('packageManager')} {settings.get('yarnPath')}")
    by_default = version is not None and ranges.admits(_RUN_SCRIPTS_BY_DEFAULT, version[1])
    scripts = Scripts(run_by_default=is_on(_filled(str(settings.get("enableScripts", by_default)))))
    for name, entry in table(manifest.get("dependenciesMeta")).items():
        if "built" in table(entry):
            scripts.add_choices({name: entry["built"]})
    return scripts


def _add_login(url: str, entry: dict[str, Any], sources: Sources, *, replaces: bool = False) -> None:
    """With `replaces`, an entry that has no login takes away the one that the registry had."""
    token, identity = _filled(entry.get("npmAuthToken")), _filled(entry.get("npmAuthIdent"))
    if ":" in identity:
        identity = base64.b64encode(identity.encode()).decode()
    if token or identity or replaces:
        sources.set_for_registry(url, "_auth", identity)
        sources.set_for_registry(url, "_authToken", token)


def _filled(setting: object) -> str:
    return _VARIABLE.sub(_value_of, string(setting))


def _value_of(reference: re.Match[str]) -> str:
    name, sign, fallback = reference.groups()
    value = os.environ.get(name)
    if value or (value is not None and sign != ":-"):
        return value
    if sign is None:
        raise Undecided(f".yarnrc.yml needs the variable {name}, which is not set")
    return fallback
