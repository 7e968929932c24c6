"""The packages that a project says it depends on."""

from __future__ import annotations

from apiproof.project.node.resolver import NodeResolver
from apiproof.project.package import Package, canonical
from apiproof.project.project import Project, folders_holding
from apiproof.project.python.own_modules import OwnModules
from apiproof.project.python.resolver import PythonResolver


def dependencies(project: Project) -> dict[str, Package]:
    """By each name that they go by, in its canonical form."""
    python = project.remember(PythonResolver, project, project.root)
    declared = project.remember(OwnModules, project, project.root).workspace().declared
    packages = [python.package(name) for name in sorted(declared - {"python"})]
    for folder in [project.root, *folders_holding(project.root, {"package.json"})]:
        node = project.remember(NodeResolver, project, folder)
        layout = node.layout()
        packages += [node.package(name) for name in layout.declared if name not in layout.own]
    return {canonical(name): package for package in reversed(packages) for name in package.names}
