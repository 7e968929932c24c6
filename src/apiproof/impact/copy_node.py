"""Gives a copy of the project a node_modules: links to one side's packages, with workspaces led to the copy."""

from __future__ import annotations

import os

from apiproof.impact.copies import Copy
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.node_modules import read_manifest
from apiproof.support import files
from apiproof.support.documents import string, table
from apiproof.support.folders import is_installed


def make_node_modules(environment: NodeEnvironment, copy: Copy) -> dict[str, str]:
    """Returns where each link leads. The folder is a real one, so that tools' caches are written in the copy."""
    modules = f"{copy.place_of(environment.folder)}/node_modules"
    os.makedirs(f"{modules}/.bin")
    links = {}
    for name in _package_names(environment):
        folder = environment.installed_at(name)
        if folder is None:
            continue
        link = f"{modules}/{name}"
        links[link] = folder if is_installed(folder) else copy.place_of(folder)
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(links[link], link)
        _link_programs(name, modules)
    return links


def _package_names(environment: NodeEnvironment) -> list[str]:
    names = []
    for modules in environment.module_folders:
        for name in files.names_in(modules):
            if name.startswith("@"):
                names += [f"{name}/{member}" for member in files.names_in(f"{modules}/{name}")]
            elif not name.startswith("."):
                names.append(name)
    return list(dict.fromkeys(names))


def _link_programs(name: str, modules: str) -> None:
    programs = read_manifest(f"{modules}/{name}").get("bin")
    if isinstance(programs, str):
        programs = {name: programs}
    for program, path in table(programs).items():
        link = f"{modules}/.bin/{os.path.basename(program)}"
        if not os.path.lexists(link):
            os.symlink(f"{modules}/{name}/{string(path)}", link)
