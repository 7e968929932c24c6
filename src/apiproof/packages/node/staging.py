"""Has npm install the wanted releases, and only those of their dependencies that the project lacks.

Each package that the project has is put there as a stand-in, a package.json with its name and version. npm keeps one
whose version will do, and so neither downloads it nor looks it up.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass

from apiproof.packages.node import node_modules, npm
from apiproof.packages.node.node_modules import read_manifest, version_of
from apiproof.packages.node.sources.model import Sources
from apiproof.packages.node.specifiers import is_package_name, package_name
from apiproof.support import files, process
from apiproof.support.documents import at, string, table
from apiproof.support.errors import Undecided

_STAND_IN = "apiproofStandIn"
_INSTALL_SCRIPTS = {"preinstall", "install", "postinstall"}
# Peers are left out, so that they come from the project. A cached list may lack the wanted release.
_INSTALL = ("install", "--ignore-scripts", "--legacy-peer-deps", "--prefer-online", "--save", "--save-exact")


@dataclass(frozen=True)
class Staging:
    folder: str
    sources: Sources
    existing: dict[str, str]  # the project's packages that may be kept, by name

    @property
    def modules(self) -> str:
        return f"{self.folder}/node_modules"

    def install(self, specs: Sequence[str], absent_peers: set[str]) -> None:
        """`absent_peers` are those that the project does without today."""
        names = [package_name(spec) or spec for spec in specs]
        manifest = {**self.sources.manifest_fields, "overrides": self._overrides(names)}
        files.write(f"{self.folder}/package.json", json.dumps(manifest).encode(), durable=False)
        self._install(specs, names)
        if self.sources.installs_peers and (peers := self._missing_peers(absent_peers)):
            self._install(peers, names)

    def new_packages(self) -> dict[str, str]:
        """What npm has downloaded and put at the top, by name."""
        packages = node_modules.importable([self.modules])
        return {name: package for name, package in packages.items() if not self._is_stand_in(package)}

    def kept_names(self) -> list[str]:
        """The project's packages that the new ones use, as dependencies or as peers."""
        staged = node_modules.importable([self.modules])
        kept = [name for name, package in staged.items() if self._is_stand_in(package)]
        for package in self._all_downloaded(self.modules):
            peers = table(read_manifest(package).get("peerDependencies"))
            kept += [name for name in peers if name in self.existing and name not in staged]
        return list(dict.fromkeys(kept))

    def run_scripts(self, module_folders: Sequence[str] = ()) -> None:
        """Only once the stand-ins have given way to the real packages, which a script may need."""
        downloaded = []
        for modules in module_folders or [self.modules]:
            downloaded += self._all_downloaded(modules)
        folders = []
        for package in downloaded:
            manifest = read_manifest(package)
            has_script = _INSTALL_SCRIPTS.intersection(table(manifest.get("scripts")))
            if has_script or os.path.isfile(f"{package}/binding.gyp"):
                name = package.rpartition("/node_modules/")[2]  # its package.json may claim any name
                if self.sources.scripts.allows(name, version_of(package)):
                    folders.append(package)
        if folders:
            self._npm(["rebuild", "--no-bin-links", "--", *folders], about=[])

    def _install(self, specs: Sequence[str], names: list[str]) -> None:
        for name, package in self.existing.items():
            if not os.path.exists(f"{self.modules}/{name}"):
                manifest = read_manifest(package)
                stand_in = {"name": manifest.get("name", name), "version": manifest.get("version"), _STAND_IN: True}
                os.makedirs(f"{self.modules}/{name}")
                with open(f"{self.modules}/{name}/package.json", "w") as file:
                    json.dump(stand_in, file)
        self._npm([*_INSTALL, "--no-package-lock", "--", *specs], about=names)

    def _npm(self, arguments: list[str], about: list[str]) -> None:
        done = npm.run(arguments, self.folder, self.sources, about=about, timeout=process.INSTALL_TIMEOUT)
        if done.code != 0:
            raise Undecided(done.cause())

    def _overrides(self, wanted: list[str]) -> dict[str, object]:
        """One for a wanted package would have to go in a real upgrade too. A `$name` needs the project's manifest."""
        overrides = {}
        for selector, override in self.sources.overrides.items():
            if package_name(selector) not in wanted and '"$' not in json.dumps(override):
                overrides[selector] = override
        return overrides

    def _missing_peers(self, absent_peers: set[str]) -> list[str]:
        present = {*self.existing, *node_modules.package_names(self.modules), *absent_peers}
        specs = {}
        for package in self._all_downloaded(self.modules):
            manifest = read_manifest(package)
            for name, version_range in table(manifest.get("peerDependencies")).items():
                is_optional = at(manifest, "peerDependenciesMeta", name, "optional")
                if is_package_name(name) and name not in present and not is_optional:
                    specs[name] = f"{name}@{string(version_range) or '*'}"
        return list(specs.values())

    def _all_downloaded(self, modules: str) -> list[str]:
        packages = []
        for name in node_modules.package_names(modules):
            package = f"{modules}/{name}"
            if not os.path.islink(package) and not self._is_stand_in(package):
                packages += [package, *self._all_downloaded(f"{package}/node_modules")]
        return packages

    def _is_stand_in(self, package: str) -> bool:
        return _STAND_IN in read_manifest(package)
