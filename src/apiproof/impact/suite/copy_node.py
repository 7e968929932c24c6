"""Gives a copy of the project a node_modules: links to one side's packages, with workspaces led to the copy."""

from __future__ import annotations

import os

from apiproof.impact.suite.copies import Copy
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.node_modules import importable
from apiproof.packages.node.overlay import link_package
from apiproof.support.folders import is_installed


def make_node_modules(environment: NodeEnvironment, installed: NodeEnvironment, copy: Copy) -> dict[str, str]:
    """Returns where each link leads. The folder is a real one, so that tools' caches are written in the copy."""
    modules = f"{copy.place_of(environment.folder)}/node_modules"
    os.makedirs(f"{modules}/.bin")
    links = {}
    for name, folder in importable(environment.module_folders).items():
        if not is_installed(folder):  # a workspace, of which an overlay may have a copy of its own
            folder = copy.place_of(installed.installed_at(name) or folder)
        links[f"{modules}/{name}"] = folder
        link_package(folder, modules, name)
    return links
