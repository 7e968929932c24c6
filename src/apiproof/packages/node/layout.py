"""What the manifests and configs above a folder say about the imports in it."""

from __future__ import annotations

import re

from apiproof.packages.node import aliases
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, expand, read_json, string, strings, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
# Modules that a framework supplies, by the file that shows it is in use.
_HOSTS = {"sfdx-project.json": ("lwc", "lightning", "c", "@salesforce")}
_FROM_NEXT = ("server-only", "client-only")


def survey(inputs: Inputs, folders: list[str]) -> dict[str, Any]:
    """The fields of a `Layout`. The folders go upward, and the nearest one wins."""
    found: dict[str, Any] = {"declared": {}, "own": set(), "paths": [], "aliases": [], "import_map": {}}
    for folder in reversed(folders):
        names = inputs.names(folder)
        manifest = read_json(inputs, f"{folder}/package.json")
        deno = read_json(inputs, f"{folder}/deno.json") or read_json(inputs, f"{folder}/deno.jsonc")
        for section in _DEPENDENCIES:
            found["declared"].update((name, string(spec)) for name, spec in table(manifest.get(section)).items())
        import_map = read_json(inputs, f"{folder}/{string(deno.get('importMap')) or 'import_map.json'}")
        for imports in (import_map.get("imports"), deno.get("imports")):
            found["import_map"].update((name, string(spec)) for name, spec in table(imports).items())
        found["own"].update(strings([manifest.get("name"), deno.get("name")]))
        if patterns := _workspace_patterns(inputs, folder, manifest, deno):
            found["own"].update(_members(inputs, folder, patterns))
        configs = aliases.bundler_configs(inputs, folder, names)
        found["paths"] += aliases.typescript_paths(inputs, folder, names) + aliases.bundler_roots(configs, folder)
        found["aliases"] += [*aliases.bundler_aliases(configs), *table(manifest.get("_moduleAliases"))]
        found["aliases"] += table(manifest.get("alias"))
        found["aliases"] += aliases.starts_of(table(at(manifest, "jest", "moduleNameMapper")))
        found["aliases"] += [name for host, given in _HOSTS.items() if host in names for name in given]
        found["aliases"] += _FROM_NEXT if "next" in found["declared"] else ()
        if "Gemfile" in names:  # Rails' import maps
            found["paths"].append(("*", [f"{folder}/app/javascript/*"]))
    return found


def _workspace_patterns(inputs: Inputs, folder: str, manifest: dict[str, Any], deno: dict[str, Any]) -> list[str]:
    listed = re.search(r"(?m)^packages:(.*(?:\n(?:[ \t#-].*)?)*)", inputs.text(f"{folder}/pnpm-workspace.yaml"))
    return [
        *strings(at(manifest, "workspaces", "packages") or manifest.get("workspaces")),
        *strings(at(deno, "workspace", "members") or deno.get("workspace")),
        *strings(read_json(inputs, f"{folder}/lerna.json").get("packages")),
        *(re.findall(r"[!\w.*@][\w.*@/-]*", re.sub(r"#.*", "", listed[1])) if listed else ()),
    ]


def _members(outer: Inputs, folder: str, patterns: list[str]) -> list[str]:
    def names(inputs: Inputs) -> list[str]:
        included = {path for pattern in patterns if pattern[0] != "!" for path in expand(inputs, folder, pattern)}
        manifests = (
            read_json(inputs, f"{member}/package.json") or read_json(inputs, f"{member}/deno.json")
            for member in included
        )
        return strings([manifest.get("name") for manifest in manifests])

    return cached("node-workspace", repr((folder, patterns)), names, outer)
