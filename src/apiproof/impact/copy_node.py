"""Gives a copy of the project a node_modules: links to one side's packages, with workspaces led to the copy."""

from __future__ import annotations

import os

from apiproof.impact.copies import Copy
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.node_modules import importable, read_manifest
from apiproof.support.documents import string, table
from apiproof.support.folders import is_installed


def make_node_modules(environment: NodeEnvironment, installed: NodeEnvironment, copy: Copy) -> dict[str, str]:
    """Returns where each link leads. The folder is a real one, so that tools' caches are written in the copy."""
    modules = f"{copy.place_of(environment.folder)}/node_modules"
    os.makedirs(f"{modules}/.bin")
    links = {}
    for name, folder in importable(environment.module_folders).items():
        link = f"{modules}/{name}"
        if not is_installed(folder):  # a workspace, of which an overlay may have a copy of its own
            folder = copy.place_of(installed.installed_at(name) or folder)
        links[link] = folder
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(links[link], link)
        _link_programs(name, modules)
    return links


def _link_programs(name: str, modules: str) -> None:
    programs = read_manifest(f"{modules}/{name}").get("bin")
    if isinstance(programs, str):
        programs = {name: programs}
    for program, path in table(programs).items():
        link = f"{modules}/.bin/{os.path.basename(program)}"
        if not os.path.lexists(link):
            os.symlink(f"{modules}/{name}/{string(path)}", link)
