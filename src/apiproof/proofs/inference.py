"""Works out what `record` was not told: the packages that a new proof is about, and the folder that has them."""

from __future__ import annotations

import re
from dataclasses import replace

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.project.project import Project
from apiproof.proofs.proof import Proof
from apiproof.registry.record import first_word

_TEST_HELPERS = ("pypi:pytest", "pypi:typing-extensions")  # a proof may import these without being about them
_TALKS_HTTP = re.compile(r"\b(?:urllib|http\.client|socket|fetch\(|node:https?|node:net)")


def where_installed(proof: Proof, project: Project) -> Proof:
    """Move the proof to the one other folder that has what it imports, if its own folder lacks that."""
    environments = environments_of(project)
    folders = set()
    scripts = set()  # that ask for it; if it is installed nowhere, the advice must be about theirs
    for imported in proof.imported_packages(project):
        if imported.installed or f"pypi:{imported.name}" in _TEST_HELPERS:
            continue
        for package, folder in environments.locate(imported.name, proof.ecosystem, proof.folder):
            if package.installed:
                folders.add(folder)
        if canonical(imported.distribution) not in environments.dependencies:
            scripts.update(environments.scripts_needing(imported))
    folders = folders or scripts
    if len(folders) != 1:
        return proof
    return replace(proof, folder=folders.pop())


def about_target(proof: Proof, target: str, project: Project) -> Proof:
    packages = _packages_for_target(proof, target, project)
    return replace(proof, packages=tuple(dict.fromkeys(packages)))


def _packages_for_target(proof: Proof, target: str, project: Project) -> list[Package]:
    """The imported packages that the target names, else all that are imported, else the one that it starts with."""
    imported = proof.imported_packages(project)
    if named := _named_in(target, imported):
        return named

    name = first_word(target).name
    environment = proof.environment(project)
    if name.lower().startswith("pytest"):  # a plugin is used through its fixtures, with no import
        plugin = environment.package(name)
        if plugin.installed:
            return [plugin]

    if packages := [package for package in imported if package.key not in _TEST_HELPERS]:
        return packages

    package = environment.package(name)
    if _is_about_unimported(proof, name, package):
        return [package]
    return []


def _named_in(target: str, packages: list[Package]) -> list[Package]:
    named = []
    for word in target.split():
        mention = first_word(word)
        named += [package for package in packages if mention.is_about(package)]
    return named


def _is_about_unimported(proof: Proof, name: str, package: Package) -> bool:
    """A proof that imports nothing is still about the installed package that its target names, as a tool's is.

    It then has to use that package. But a proof of a service's HTTP API is not about the service's client library,
    and a proof of the program `git` is not about GitPython, which is imported by that name.
    """
    is_about_a_program = canonical(package.distribution) != canonical(name) and "subprocess" in proof.text
    return package.installed and not is_about_a_program and not _TALKS_HTTP.search(proof.text)
