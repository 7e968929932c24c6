"""A node_modules with the wanted releases, which a proof sees before the project's own."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from typing import Any

from apiproof.packages.node import node_modules
from apiproof.packages.node.specifiers import package_name
from apiproof.project.project import Project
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
    command = [npm, "install", "--prefix", overlay, "--legacy-peer-deps", "--no-audit", "--no-fund"]
    command += ["--prefer-online", *specs]  # a cached list may lack the wanted release
    done = process.run(command, cwd=overlay, timeout=process.INSTALL_TIMEOUT)
    if done.code != 0:
        raise Undecided(f"{' '.join(specs)} could not be installed: {done.cause()}")
    versions = {name: string(_manifest(f"{modules}/{name}").get("version")) for name in _names_in(modules)}
    _keep_theirs(overlay, {name: versions.get(name, "") for name in names}, project, folder)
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


def _keep_theirs(overlay: str, new: dict[str, str], project: Project, folder: str) -> None:
    """Link the project's other packages in. Node resolves from a package's real place, so any that would get a new
    release in a real upgrade is copied, with links to what it depends on."""
    modules = f"{overlay}/node_modules"
    names = {name for each in node_modules.folders_for(project, folder) for name in _names_in(each)} - set(new)
    tops = {name: source for name in sorted(names) if (source := _installed(name, folder, project))}
    graph = _dependencies(list(tops.values()), {f"{modules}/{name}": it for name, it in new.items()}, modules, project)
    places = {f"{modules}/{name}": f"{modules}/{name}" for name in new}
    while reached := [it for it in graph if it not in places and not places.keys().isdisjoint(graph[it].values())]:
        places.update((source, f"{overlay}/copies/{len(places)}-{number}") for number, source in enumerate(reached))
    for source in places.keys() & graph.keys():
        shutil.copytree(source, places[source], symlinks=True, ignore=shutil.ignore_patterns("node_modules"))
        for name, found in graph[source].items():
            _link(places.get(found, found), f"{places[source]}/node_modules/{name}")
    for name, source in tops.items():
        if not os.path.exists(f"{modules}/{name}"):
            _link(places.get(source, source), f"{modules}/{name}")
            _link_programs(modules, name)


def _link_programs(modules: str, name: str) -> None:
    programs = _manifest(f"{modules}/{name}").get("bin")
    for program, path in ({name: programs} if isinstance(programs, str) else table(programs)).items():
        if not os.path.lexists(ours := f"{modules}/.bin/{os.path.basename(program)}"):
            _link(f"{modules}/{name}/{string(path)}", ours)


def _dependencies(pending: list[str], new: dict[str, str], modules: str, project: Project) -> dict[str, dict[str, str]]:
    """For each package's folder, the folders that it would get its dependencies from after the upgrade."""
    graph: dict[str, dict[str, str]] = {}
    for source in pending:
        if source in graph:
            continue
        manifest, graph[source] = _manifest(source), {}
        peers = table(manifest.get("peerDependencies"))
        for section in ("dependencies", "optionalDependencies", "peerDependencies"):
            for name, wanted in table(manifest.get(section)).items():
                ours = f"{modules}/{name}"
                if ours in new and (name in peers or _admits(string(wanted), new[ours])):
                    graph[source][name] = ours
                elif found := _installed(name, source, project):
                    graph[source][name] = found
                    pending.append(found)
    return graph


def _admits(wanted: str, version: str) -> bool:
    """npm's usual ranges: `^1.2`, `~1.2.3`, `1.x`, `>=1 <3`, and alternatives of them."""
    have = [int(number) for number in re.findall(r"\d+", version)[:3]]

    def holds(sign: str, text: str) -> bool:
        bound = [int(number) for number in re.findall(r"\d+", text)[:3]]
        start = have[: len(bound)]
        fixed = {"^": next((n + 1 for n, it in enumerate(bound) if it), len(bound)), "~": 2, "": 3, "=": 3}.get(sign)
        if fixed is not None:
            return start[:fixed] == bound[:fixed] and start >= bound
        return {">": start > bound, ">=": start >= bound, "<": start < bound, "<=": start <= bound}[sign]

    ranges = (re.findall(r"(\^|~|[<>]?=|[<>]|)\s*v?(\d[\d.]*)\S*", part) for part in wanted.split("||"))
    return any(all(holds(sign, text) for sign, text in limits) for limits in ranges)


def _link(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    os.symlink(source, target)


def _names_in(modules: str) -> list[str]:
    listed = [name for name in files.names_in(modules) if not name.startswith(".")]
    scoped = [f"{scope}/{name}" for scope in listed if scope[0] == "@" for name in files.names_in(f"{modules}/{scope}")]
    return [name for name in listed if name[0] != "@"] + scoped


def _installed(name: str, folder: str, project: Project) -> str | None:
    return node_modules.find(name, node_modules.folders_for(project, folder)) if package_name(name) == name else None


def _manifest(package: str) -> dict[str, Any]:
    return read_json(Inputs(), f"{package}/package.json")
