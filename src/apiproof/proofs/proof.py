"""A proof that is ready to run."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.proofs.working_folder import folder_in
from apiproof.registry.receipt import PROOF_LIMIT, kept_proof
from apiproof.registry.record import PASS, PROOF_IS_GONE, Record
from apiproof.registry.state import verify_command
from apiproof.source.code import NPM, PYPI, Code, language_by_name
from apiproof.support import files
from apiproof.support.errors import Undecided

SUFFIXES = (".py", ".mjs", ".js", ".cjs", ".mts", ".ts", ".cts")
_IMPORTORSKIP = re.compile(r"""\bimportorskip\(\s*['"]([\w.]+)""")


@dataclass(frozen=True)
class Proof:
    text: str
    suffix: str
    folder: str  # whose interpreter and packages it runs with. It may be a script that has its own
    env: tuple[str, ...] = ()  # the names of the secret variables that it needs
    packages: tuple[Package, ...] = ()  # that it is about
    source: str | None = None  # the file that it was read from
    earlier_passes: frozenset[str] = frozenset()  # the keys of its claims that an earlier release graded as passed

    @property
    def ecosystem(self) -> str:
        return PYPI if self.suffix == ".py" else NPM

    @property
    def working_folder(self) -> str:
        return os.path.dirname(self.folder) if os.path.isfile(self.folder) else self.folder

    def environment(self, project: Project) -> Environment:
        """The project's own, for the folder that the proof runs in."""
        return environments_of(project).at(self.ecosystem, self.folder)

    def imported_packages(self, project: Project) -> list[Package]:
        """The third-party packages that it imports, also through `pytest.importorskip` if they are installed."""
        environment = self.environment(project)
        text = self.text
        for name in _IMPORTORSKIP.findall(self.text):
            if environment.package(name).installed:
                text += f"\nimport {name}"
        code = Code(language_by_name(f"proof{self.suffix}") or "", (text,))
        path = os.path.join(self.working_folder, f"<proof>{self.suffix}")

        packages = {}
        for statement in code.imports():
            for origin in environment.origins(statement, path):
                if origin.package and not origin.statement.type_only:
                    packages[origin.package.key] = origin.package
        return list(packages.values())


def read_proof(path: str, folder: str, env: Sequence[str]) -> Proof:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in SUFFIXES:
        raise Undecided(f"{path} is not a proof: its name must end in one of {', '.join(SUFFIXES)}")
    text = files.read_named(path, PROOF_LIMIT)
    if line := files.Saved(files.read_bytes(path, PROOF_LIMIT) or b"").first_stray_line():
        # Its strings would not be the ones that were meant, so a true claim could be recorded as false.
        raise Undecided(f"{path} is not UTF-8, from line {line}. Save it as UTF-8")
    return Proof(text, suffix, folder, tuple(dict.fromkeys(env)), source=os.path.abspath(path))


def proof_of(record: Record, project: Project, side: str | None = None) -> Proof:
    """The kept proof, about the packages that the record says it is about. `side` is its text in a merge conflict."""
    if record.has_two_sides:
        raise Undecided(f"{record.tampering}. Settle it with: {verify_command([record.target], update=True)}")
    if record.proof is None or kept_proof(record, project.root) is None:
        raise Undecided(PROOF_IS_GONE)
    folder = folder_in(project, os.path.join(project.root, record.proof.folder))
    proof = read_proof(os.path.join(project.root, record.proof.path), folder, record.proof.env)
    if side is not None:
        proof = replace(proof, text=side, source=None)
    names = []
    if not record.is_about_no_package:
        names = [covered.name for covered in record.covers]
    return with_packages(replace(proof, earlier_passes=_earlier_passes(record)), names, project)


def _earlier_passes(record: Record) -> frozenset[str]:
    """Earlier releases kept no packages with a claim. Without a valid receipt, nothing shows that it ever passed."""
    if not record.has_valid_receipt:
        return frozenset()
    return frozenset(claim.key for claim in record.assertions if claim.result == PASS and not claim.packages)


def with_packages(proof: Proof, names: Sequence[str], project: Project) -> Proof:
    """The proof, about the packages with these names."""
    imported = proof.imported_packages(project)
    environment = proof.environment(project)
    packages = {}
    for name in names:
        package = _package_called(name, imported, environment)
        packages[package.key] = package
    return replace(proof, packages=tuple(packages.values()))


def _package_called(name: str, imported: list[Package], environment: Environment) -> Package:
    for package in imported:
        if package.is_called(name):
            return package
    return environment.package(name)
