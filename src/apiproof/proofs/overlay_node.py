"""A node_modules with the wanted releases, which a proof sees before the project's own."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from typing import Any

from apiproof.project.node.resolver import NodeResolver
from apiproof.project.node.specifiers import package_name
from apiproof.project.project import Project
from apiproof.proofs import commands
from apiproof.proofs.overlay_python import INSTALL_TIMEOUT
from apiproof.support import files, process
from apiproof.support.cache import Inputs
from apiproof.support.documents import read_json, string, table
from apiproof.support.errors import Undecided


def make(overlay: str, specs: Sequence[str], project: Project, folder: str) -> dict[str, str]:
    """Returns the versions that differ from the project's."""
    npm = process.find("npm")
    if npm is None:
        raise Undecided("npm was not found on PATH, and --with needs it")
    modules = f"{overlay}/node_modules"
    names = [package_name(spec) or spec for spec in specs]
    seeded = _seed(modules, names, project, folder)
    settings = "\n".join(files.peek(f"{place}/.npmrc") for place in reversed(project.folders_above(folder)))
    files.write(f"{overlay}/.npmrc", settings.encode(), durable=False)
    files.write(f"{overlay}/package.json", b"{}", durable=False)
    # Peers are left out, so that they come from the project.
    command = [npm, "install", "--prefix", overlay, "--legacy-peer-deps", "--no-audit", "--no-fund", *specs]
    done = process.run(command, cwd=overlay, timeout=INSTALL_TIMEOUT)
    if done.code != 0:
        raise Undecided(f"{' '.join(specs)} could not be installed: {done.cause()}")
    versions = {name: string(_manifest(f"{modules}/{name}").get("version")) for name in _names_in(modules)}
    _keep_theirs(overlay, names, project, folder)
    return {name: version for name, version in versions.items() if name in names or seeded.get(name) != version}


def _seed(modules: str, names: list[str], project: Project, folder: str) -> dict[str, str]:
    """Copy in what the old releases depend on: npm keeps a package that is there if its version will do."""
    seeded: dict[str, str] = {}
    pending = list(filter(None, (_installed(name, folder, project) for name in names)))
    for package in pending:
        for name in table(_manifest(package).get("dependencies")):
            if name not in seeded and name not in names and (found := _installed(name, package, project)):
                seeded[name] = string(_manifest(found).get("version"))
                shutil.copytree(found, f"{modules}/{name}", symlinks=True)
                pending.append(found)
    return seeded


def _keep_theirs(overlay: str, names: list[str], project: Project, folder: str) -> None:
    """Node resolves from a package's real place. So peers are linked in, and packages that need ours are copied."""
    modules = f"{overlay}/node_modules"
    theirs = {name for each in commands.module_folders(project, folder) for name in _names_in(each)} - set(names)
    for name in sorted(theirs):
        source = _installed(name, folder, project)
        if source is None or os.path.exists(f"{modules}/{name}"):
            continue
        manifest = _manifest(source)
        if table(manifest.get("peerDependencies")).keys().isdisjoint(names):
            _link(source, f"{modules}/{name}")
            continue
        shutil.copytree(source, f"{modules}/{name}", symlinks=True, ignore=shutil.ignore_patterns("node_modules"))
        for dependency in {**table(manifest.get("dependencies")), **table(manifest.get("optionalDependencies"))}:
            if dependency not in names and (found := _installed(dependency, source, project)):
                _link(found, f"{modules}/{name}/node_modules/{dependency}")


def _link(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    os.symlink(source, target)


def _names_in(modules: str) -> list[str]:
    listed = [name for name in files.names_in(modules) if not name.startswith(".")]
    scoped = [f"{scope}/{name}" for scope in listed if scope[0] == "@" for name in files.names_in(f"{modules}/{scope}")]
    return [name for name in listed if name[0] != "@"] + scoped


def _installed(name: str, folder: str, project: Project) -> str | None:
    return NodeResolver(project, folder).installed_at(name) if package_name(name) == name else None


def _manifest(package: str) -> dict[str, Any]:
    return read_json(Inputs(), f"{package}/package.json")
