"""A proof that is ready to run, and the packages that it is about."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.registry.receipt import PROOF_LIMIT, kept_proof
from apiproof.registry.record import Record, first_word
from apiproof.source.code import NPM, PYPI, Code, language_by_name
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

SUFFIXES = (".py", ".mjs", ".js", ".cjs", ".mts", ".ts", ".cts")
_HELPERS = ("pypi:pytest", "pypi:typing-extensions")
_TALKS_HTTP = r"\b(?:urllib|http\.client|socket|fetch\(|node:https?|node:net)"


class Proof(Struct):
    text: str
    suffix: str
    folder: str  # whose interpreter and packages it runs with
    env: tuple[str, ...] = ()
    packages: tuple[Package, ...] = ()
    source: str | None = None  # the file that it was read from

    @property
    def ecosystem(self) -> str:
        return PYPI if self.suffix == ".py" else NPM

    def environment(self, project: Project) -> Environment:
        """The project's own, for the folder that it runs in."""
        return environments_of(project).at(self.ecosystem, self.folder)

    def imported(self, project: Project) -> list[Package]:
        """The third-party packages that it imports."""
        resolver = environments_of(project).at(self.ecosystem, self.folder)
        optional = re.findall(r"""\bimportorskip\(\s*['"]([\w.]+)""", self.text)
        text = "".join([self.text, *(f"\nimport {name}" for name in optional if resolver.package(name).installed)])
        code = Code(language_by_name(f"proof{self.suffix}") or "", (text,))
        origins = environments_of(project).origins(os.path.join(self.folder, f"<proof>{self.suffix}"), code)
        return list(
            {it.package.key: it.package for it in origins if it.package and not it.statement.type_only}.values()
        )


def read_proof(path: str, folder: str, env: Sequence[str]) -> Proof:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in SUFFIXES:
        raise Undecided(f"{path} is not a proof: its name must end in one of {', '.join(SUFFIXES)}")
    text = files.read_named(path, PROOF_LIMIT)
    return Proof(text, suffix, folder, tuple(dict.fromkeys(env)), source=os.path.abspath(path))


def proof_of(record: Record, project: Project) -> Proof:
    """The kept proof, about the packages that the record says it is about."""
    if record.proof is None or kept_proof(record, project.root) is None:
        raise Undecided("its proof is gone")
    folder = folder_in(project, os.path.join(project.root, record.proof.folder))
    proof = read_proof(os.path.join(project.root, record.proof.path), folder, record.proof.env)
    return with_packages(proof, [] if record.is_about_no_package else [it.name for it in record.covers], project)


def folder_in(project: Project, folder: str) -> str:
    real = os.path.realpath(folder.replace("\0", ""))
    if not os.path.isdir(real) or not files.is_within(real, project.root):
        raise Undecided(f"{project.relative(real)} is not a folder in the project")
    return real


def chosen_folder(project: Project, given: str | None) -> str:
    """`--in`, from the working folder or the root; else the nearest folder upward that has packages of its own."""
    if given:
        return folder_in(project, given if os.path.isdir(given) else os.path.join(project.root, given))
    return package_folder(project, os.path.realpath("."))


def package_folder(project: Project, folder: str) -> str:
    above = files.upward(folder, project.root)
    marks = ("node_modules", ".venv", "venv", "pyproject.toml")
    return next((it for it in above if any(os.path.exists(f"{it}/{mark}") for mark in marks)), project.root)


def where_installed(proof: Proof, project: Project) -> Proof:
    """In the one other folder that has what the proof imports, if its own folder lacks that."""
    lacking = [package.name for package in proof.imported(project) if not package.installed]
    located = (
        environments_of(project).locate(name, proof.ecosystem, proof.folder)
        for name in lacking
        if f"pypi:{name}" not in _HELPERS
    )
    places = {place for found in located for package, place in found if package.installed}
    return proof.replace(folder=places.pop()) if len(places) == 1 else proof


def with_packages(proof: Proof, names: Sequence[str], project: Project) -> Proof:
    imported = proof.imported(project)
    resolver = environments_of(project).at(proof.ecosystem, proof.folder)
    found = (next((it for it in imported if it.is_called(name)), None) or resolver.package(name) for name in names)
    return proof.replace(packages=tuple({package.key: package for package in found}.values()))


def about_target(proof: Proof, target: str, project: Project) -> Proof:
    """About the imported packages that the target names, else about all of them."""
    imported = proof.imported(project)
    words = [first_word(word) for word in target.split()]
    named = [package for word in words for package in imported if word.is_about(package)]
    if not named and words[0].name.lower().startswith("pytest"):  # a plugin is used through its fixtures
        named = [
            it
            for it in [environments_of(project).at(proof.ecosystem, proof.folder).package(words[0].name)]
            if it.installed
        ]
    packages = named or [package for package in imported if package.key not in _HELPERS]
    return proof.replace(packages=tuple(dict.fromkeys(packages)) or _unimported(proof, words[0].name, project))


def _unimported(proof: Proof, name: str, project: Project) -> tuple[Package, ...]:
    """A proof that imports nothing is still about the installed package that its target names, as a tool's is.

    That keeps the check that it uses the package. It is not so for a service's HTTP API, nor for git and GitPython.
    """
    package = environments_of(project).at(proof.ecosystem, proof.folder).package(name)
    is_namesake = canonical(package.distribution) != canonical(name) and "subprocess" in proof.text
    return (package,) if package.installed and not is_namesake and not re.search(_TALKS_HTTP, proof.text) else ()
