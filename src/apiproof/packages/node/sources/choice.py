"""Which tool installs a folder's packages, and so whose settings count."""

from __future__ import annotations

import os

from apiproof.packages.node.installers import installer_in
from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.sources import bun, pnpm, yarn
from apiproof.packages.node.sources.model import Scripts, Sources, read_npmrc
from apiproof.project.project import Project
from apiproof.support.documents import string, table

_TOOL_BY_SETTINGS_FILE = {
    "pnpm-workspace.yaml": "pnpm",
    ".yarnrc.yml": "yarn",
    ".yarnrc": "yarn",
    "bunfig.toml": "bun",
    "node_modules/.pnpm": "pnpm",
    "node_modules/.yarn-integrity": "yarn",
}


def sources_for(project: Project, folder: str) -> Sources:
    places = project.folders_above(folder)
    homes = [place for place in places if os.path.isfile(f"{place}/package.json")]
    package_folder = homes[0] if homes else project.root
    tool, home = _tool_and_home(places, package_folder)
    read = {"pnpm": pnpm.read, "yarn": yarn.read, "bun": bun.read}.get(tool, _read_npm)
    sources = read(home, package_folder)
    if tool == "deno":  # it reads .npmrc, and runs a script only if its command line says so
        sources.scripts.run_by_default = False
    return sources


def _tool_and_home(places: list[str], package_folder: str) -> tuple[str, str]:
    """The home is the folder that the tool installs for: a workspace's root, if there is one."""
    for place in places:
        named = string(read_manifest(place).get("packageManager")).partition("@")[0]
        if locked := installer_in(place):
            return named or locked, place
    for place in reversed(places):
        manifest = read_manifest(place)
        if named := string(manifest.get("packageManager")).partition("@")[0] or _tool_with_settings_in(place):
            return named, place
        if "workspaces" in manifest:
            return "npm", place
    return "npm", package_folder


def _tool_with_settings_in(place: str) -> str:
    for name, tool in _TOOL_BY_SETTINGS_FILE.items():
        if os.path.exists(f"{place}/{name}"):
            return tool
    return ""


def _read_npm(home: str, package_folder: str) -> Sources:
    """npm reads no .npmrc of a workspace's member, and none from above. It keeps to its own `ignore-scripts`."""
    npmrc = read_npmrc(f"{home}/.npmrc")
    manifest = read_manifest(home)
    sources = Sources("npm", Scripts(run_by_default="allowScripts" not in manifest), npmrc)
    sources.scripts.add_choices(table(manifest.get("allowScripts")))
    if "allowScripts" in manifest:
        sources.manifest_fields["allowScripts"] = manifest["allowScripts"]
    sources.overrides = dict(table(manifest.get("overrides")))
    sources.installs_peers = npmrc.get("legacy-peer-deps") != "true"
    return sources
