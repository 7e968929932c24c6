"""Throw-away environments in which some packages have other versions. The project's own is only read."""

from __future__ import annotations

import re
import tempfile
import threading
from collections.abc import Sequence

from packaging.requirements import InvalidRequirement, Requirement

from apiproof.project.package import canonical, same_version
from apiproof.project.project import Project
from apiproof.proofs import commands, overlay_node, overlay_python
from apiproof.proofs.proof import Proof
from apiproof.registry.record import Covered
from apiproof.source.code import NPM, PYPI
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

_NPM_SPEC = re.compile(r"((?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*)(?:@([\w.^~<>=*| +-]+))?")


class Overlay(Struct):
    folder: str
    versions: dict[str, str]  # all that differs from the project, by canonical name

    def check_loaded(self, packages: Sequence[Covered]) -> None:
        for package in packages:
            wanted = self.versions.get(canonical(package.name, package.ecosystem))
            if wanted and not same_version(wanted, package.version or ""):
                raise Undecided(f"the proof loaded {package.name} {package.version}, not {wanted}")


class Overlays:
    """One overlay for each environment that proofs run in, made on first need, under `scratch`."""

    def __init__(self, specs: Sequence[str], project: Project, scratch: str) -> None:
        self._specs = [(spec.strip(), *_parse(spec.strip())) for spec in specs]
        self._project, self._scratch = project, scratch
        self._made: dict[object, Overlay | Undecided] = {}
        self._lock = threading.Lock()

    def specs_for(self, proof: Proof) -> list[str]:
        """A bare name, which means the newest release, is for whichever ecosystem has it installed."""
        resolver = self._project.resolver(proof.ecosystem, proof.folder)
        return [
            spec
            for spec, name, ecosystem in self._specs
            if ecosystem == proof.ecosystem or (ecosystem is None and resolver.package(name).installed)
        ]

    def for_proof(self, proof: Proof) -> Overlay:
        if proof.ecosystem == PYPI:
            key: object = commands.interpreter(self._project, proof.folder)
        else:
            key = tuple(commands.module_folders(self._project, proof.folder))
        with self._lock:
            if key not in self._made:
                self._made[key] = self._make(proof)
        made = self._made[key]
        if isinstance(made, Undecided):
            raise made
        return made

    def versions(self) -> dict[str, str]:
        overlays = (each for each in self._made.values() if isinstance(each, Overlay))
        return {name: version for overlay in overlays for name, version in overlay.versions.items()}

    def _make(self, proof: Proof) -> Overlay | Undecided:
        folder = tempfile.mkdtemp(dir=self._scratch)
        make = overlay_python.make if proof.ecosystem == PYPI else overlay_node.make
        try:
            return Overlay(folder, make(folder, self.specs_for(proof), self._project, proof.folder))
        except Undecided as error:
            return error


def _parse(spec: str) -> tuple[str, str | None]:
    """The package's name, and its ecosystem if the spec's form tells."""
    if match := _NPM_SPEC.fullmatch(spec):
        return match[1], NPM if "@" in spec else None
    try:
        return Requirement(spec).name, PYPI
    except InvalidRequirement:
        raise Undecided(f"--with {spec!r} is not a spec such as httpx==0.28.1 or js-yaml@4") from None
