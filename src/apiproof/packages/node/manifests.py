"""Reads a layout from package.json, deno.json and the configs beside them. Only a cache miss needs this."""

from __future__ import annotations

import re
from collections.abc import Sequence

from apiproof.packages.node import aliases, frameworks
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, expand, read_json, string, strings, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Of the ranges for one package, the last wins.
_DEPENDENCY_SECTIONS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_NODE_CONDITIONS = ("node", "import", "require", "default")


def read_layout(inputs: Inputs, folders: Sequence[str]) -> dict[str, Any]:
    """The fields of a `Layout`, as plain data for the cache. The folders go upward, and the nearest one wins."""
    declared: dict[str, str] = {}
    own_packages: set[str] = set()
    paths: list[aliases.PathPattern] = []
    prefixes: list[str] = []
    import_map: dict[str, str] = {}
    tool_hints: set[str] = set()
    subpath_imports: dict[str, str] = {}
    is_module = False
    for path in reversed(folders):
        folder = _ConfigFolder(inputs, path)
        tool_hints.update(folder.tool_hints())
        if "package.json" in folder.names:
            is_module = folder.is_module()
            subpath_imports = folder.subpath_imports()
        declared.update(folder.dependencies())
        own_packages.update(folder.own_packages())
        paths += folder.path_patterns()
        prefixes += folder.alias_prefixes()
        import_map.update(folder.import_map())
        for framework in frameworks.in_use(folder.names, declared):
            prefixes += framework.aliases
            if framework.source_root:
                paths.append(("*", [f"{path}/{framework.source_root}/*"]))
    return {
        "declared": declared,
        "own_packages": own_packages,
        "paths": paths,
        "aliases": prefixes,
        "import_map": import_map,
        "subpath_imports": subpath_imports,
        "tool_hints": tool_hints,
        "is_module": is_module,
    }


def declared_in(folder: str) -> dict[str, str]:
    """The dependencies of the package.json in one folder, with their ranges."""
    return _ConfigFolder(Inputs(), folder).dependencies()


def member_folders(folder: str) -> list[str]:
    """The folders with a package.json that are in this one's workspace."""
    members: list[str] = []
    for pattern in _ConfigFolder(Inputs(), folder).workspace_patterns():
        matches = expand(Inputs(), folder, pattern.removeprefix("!"))
        members = [member for member in members if member not in matches]
        if not pattern.startswith("!"):
            members += [match for match in matches if Inputs().watch(f"{match}/package.json")]
    return members


class _ConfigFolder:
    def __init__(self, inputs: Inputs, path: str) -> None:
        self.names = inputs.names(path)
        self._inputs = inputs
        self._path = path
        self._manifest = self._json("package.json")
        self._deno = self._json("deno.json") or self._json("deno.jsonc")
        self._bundler_configs = aliases.bundler_configs(inputs, path, self.names)

    def dependencies(self) -> dict[str, str]:
        return _merge_specs([self._manifest.get(section) for section in _DEPENDENCY_SECTIONS])

    def is_module(self) -> bool:
        return self._manifest.get("type") == "module"

    def tool_hints(self) -> list[str]:
        """A file gives its name and the first word of that. A field is `field:name`, and a script `script:name`."""
        hints = [f"field:{key}" for key in self._manifest]
        for name in self.names:
            if "." in name:
                hints += [name, name.lstrip(".").partition(".")[0]]
        for name, command in table(self._manifest.get("scripts")).items():
            hints += [f"script:{name}", *re.findall(r"[\w@-]+", string(command))]
        return hints

    def import_map(self) -> dict[str, str]:
        import_map = self._json(string(self._deno.get("importMap")) or "import_map.json")
        return _merge_specs([import_map.get("imports"), self._deno.get("imports")])

    def subpath_imports(self) -> dict[str, str]:
        return {key: _package_target(target) for key, target in table(self._manifest.get("imports")).items()}

    def own_packages(self) -> list[str]:
        """The name of the package here, and those of its workspace's members."""
        names = strings([self._manifest.get("name"), self._deno.get("name")])
        if patterns := self.workspace_patterns():
            key = repr((self._path, patterns))
            names += cached(
                "node-workspace", key, lambda inputs: _member_names(inputs, self._path, patterns), self._inputs
            )
        return names

    def path_patterns(self) -> list[aliases.PathPattern]:
        return [
            *aliases.typescript_paths(self._inputs, self._path, self.names),
            *aliases.bundler_roots(self._bundler_configs, self._path),
        ]

    def alias_prefixes(self) -> list[str]:
        return [
            *aliases.bundler_aliases(self._bundler_configs),
            *table(self._manifest.get("_moduleAliases")),  # module-alias
            *table(self._manifest.get("alias")),  # Parcel
            *aliases.literal_prefixes(table(at(self._manifest, "jest", "moduleNameMapper"))),
        ]

    def workspace_patterns(self) -> list[str]:
        return [
            *strings(at(self._manifest, "workspaces", "packages") or self._manifest.get("workspaces")),
            *strings(at(self._deno, "workspace", "members") or self._deno.get("workspace")),
            *strings(self._json("lerna.json").get("packages")),
            *_pnpm_patterns(self._inputs.text(f"{self._path}/pnpm-workspace.yaml")),
        ]

    def _json(self, name: str) -> dict[str, Any]:
        return read_json(self._inputs, f"{self._path}/{name}")


def _package_target(target: object) -> str:
    """Empty for a file of the project's. Of conditions, those that Node meets count, and else the first."""
    while target and isinstance(target, dict | list):
        if isinstance(target, list):
            target = target[0]
        else:
            met = [condition for condition in target if condition in _NODE_CONDITIONS]
            target = target[next(iter(met or target))]
    return "" if string(target).startswith((".", "/")) else string(target)


def _merge_specs(sections: list[object]) -> dict[str, str]:
    specs = {}
    for section in sections:
        for name, spec in table(section).items():
            specs[name] = string(spec)
    return specs


def _pnpm_patterns(text: str) -> list[str]:
    """The `packages` list of a pnpm-workspace.yaml. A hook has no YAML parser."""
    packages = re.search(r"(?m)^packages:(.*(?:\n(?:[ \t#-].*)?)*)", text)
    if not packages:
        return []
    without_comments = re.sub(r"#.*", "", packages[1])
    return re.findall(r"[!\w.*@][\w.*@/-]*", without_comments)


def _member_names(inputs: Inputs, folder: str, patterns: list[str]) -> list[str]:
    members = set()
    for pattern in patterns:
        if not pattern.startswith("!"):
            members.update(expand(inputs, folder, pattern))
    names = []
    for member in members:
        manifest = read_json(inputs, f"{member}/package.json") or read_json(inputs, f"{member}/deno.json")
        if name := string(manifest.get("name")):
            names.append(name)
    return names
