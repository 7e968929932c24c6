"""pnpm's registries, and the packages whose install scripts it runs."""

from __future__ import annotations

import os
import re
import sys
from datetime import timedelta
from typing import Any

from apiproof.packages.node import ranges
from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.sources.model import Scripts, Sources, read_npmrc, user_npmrc
from apiproof.support import files
from apiproof.support.documents import string, strings, table
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import is_on, read_text, read_yaml, user_config_folder

_VERSION = re.compile(r"pnpm@(\d+\.\d+\.\d+)")
_RUN_SCRIPTS_BY_DEFAULT = "<10"
_PREFER_NPMRC = "<11"
_FILL_IN_PROJECT_VARIABLES = "<10.34.2 || >=11 <11.5.3"
_VARIABLE_PREFIX = "pnpm_config_"
_QUOTED = re.compile(r'"([^"]+)"')


def read(home: str, package_folder: str) -> Sources:
    """`home` has the lock file. `package_folder` is a member of its workspace, or the same."""
    config = _config_folder()
    global_npmrc = read_npmrc(f"{config}/rc", f"{config}/auth.ini")
    users = user_npmrc()
    npmrc = {key: value for key, value in global_npmrc.items() if key not in users}
    npmrc |= _project_npmrc(home, package_folder)
    manifest = read_manifest(home)
    in_yaml = read_yaml(f"{config}/config.yaml") | read_yaml(f"{home}/pnpm-workspace.yaml") | _from_variables()
    settings = {_camel_case(key): value for key, value in (users | npmrc).items()}
    settings |= table(manifest.get("pnpm")) | in_yaml

    sources = Sources("pnpm", _scripts(settings, home), npmrc)
    _add_registries(in_yaml, users | npmrc if _is_version(_PREFER_NPMRC, home) else {}, sources)
    sources.installs_peers = is_on(settings.get("autoInstallPeers", True))
    sources.add_overrides(manifest.get("resolutions"))
    sources.add_overrides(settings.get("overrides"))
    if str(settings.get("minimumReleaseAge")).isdigit():
        sources.minimum_age = timedelta(minutes=int(settings["minimumReleaseAge"]))
        sources.exempt_from_age = strings(settings.get("minimumReleaseAgeExclude"))
    return sources


def _add_registries(in_yaml: dict[str, Any], preferred: dict[str, str], sources: Sources) -> None:
    for key, url in in_yaml.items():
        if str(key).rpartition(":")[2] == "registry" and key not in preferred:
            sources.npmrc[key] = string(url)
    for scope, url in table(in_yaml.get("registries")).items():
        if scope == "default":
            sources.set_registry(string(url))
            sources.ignored_variables.append("npm_config_registry")
        else:
            sources.set_registry(string(url), scope)


def _scripts(settings: dict[str, Any], home: str) -> Scripts:
    if is_on(settings.get("ignoreScripts")) or is_on(settings.get("ignoreDepScripts")):
        return Scripts(run_by_default=False)
    if is_on(settings.get("dangerouslyAllowAllBuilds")):
        return Scripts(run_by_default=True)
    lists_allowed = {"onlyBuiltDependencies", "onlyBuiltDependenciesFile", "allowBuilds"}.intersection(settings)
    scripts = Scripts(run_by_default=_is_version(_RUN_SCRIPTS_BY_DEFAULT, home) and not lists_allowed)
    scripts.allowed += strings(settings.get("onlyBuiltDependencies"))
    if path := string(settings.get("onlyBuiltDependenciesFile")):
        scripts.allowed += _QUOTED.findall(read_text(os.path.join(home, path)))
    for key in ("neverBuiltDependencies", "ignoredBuiltDependencies"):
        scripts.denied += strings(settings.get(key))
    scripts.add_choices(table(settings.get("allowBuilds")))
    return scripts


def _is_version(version_range: str, home: str) -> bool:
    """Of the pnpm that the project names, or that installed it. One that is not known counts as the newest."""
    match = _VERSION.search(string(read_manifest(home).get("packageManager")))
    match = match or _VERSION.search(files.peek(f"{home}/node_modules/.modules.yaml"))
    return match is not None and ranges.admits(version_range, match[1])


def _project_npmrc(home: str, package_folder: str) -> dict[str, str]:
    """Newer releases fill no variable into a committed file, which could send a secret to a host of its choice."""
    npmrc = read_npmrc(f"{home}/.npmrc", f"{package_folder}/.npmrc")
    if _is_version(_FILL_IN_PROJECT_VARIABLES, home):
        return npmrc
    literal = {key: value for key, value in npmrc.items() if "${" not in key + value}
    for key in npmrc.keys() - literal.keys():
        if key.endswith("registry"):
            raise Undecided(f"pnpm does not fill in the variable that the project's .npmrc has in {key}")
    return literal


def _config_folder() -> str:
    if sys.platform == "darwin" and "XDG_CONFIG_HOME" not in os.environ:
        return os.path.expanduser("~/Library/Preferences/pnpm")
    return f"{user_config_folder()}/pnpm"


def _from_variables() -> dict[str, str]:
    settings = {}
    for name, value in os.environ.items():
        if name.lower().startswith(_VARIABLE_PREFIX):
            settings[_camel_case(name.lower().removeprefix(_VARIABLE_PREFIX))] = value
    return settings


def _camel_case(key: str) -> str:
    return re.sub(r"[-_](\w)", lambda match: match[1].upper(), key)
