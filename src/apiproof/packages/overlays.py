"""Throw-away environments in which some packages have other versions. The project's own is only read."""

from __future__ import annotations

import re
import tempfile
import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from packaging.requirements import InvalidRequirement, Requirement

from apiproof.packages.conflicts import Conflict
from apiproof.packages.credentials import with_only_hosts
from apiproof.packages.protocol import Environment
from apiproof.source.code import NPM, PYPI
from apiproof.support import sandbox
from apiproof.support.errors import Undecided

_NPM_SPEC = re.compile(r"((?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*)(?:@(?:npm:(?:@[\w.-]+/)?\w[\w.-]*@)?([\w.^~<>=*| +-]+))?")


@dataclass(frozen=True)
class Spec:
    """A release as the user names it. A bare name means the newest, in whichever ecosystem has it installed."""

    text: str
    name: str
    ecosystem: str | None

    def applies_to(self, environment: Environment) -> bool:
        if self.ecosystem is None:
            return environment.package(self.name).installed
        return self.ecosystem == environment.ecosystem


@dataclass(frozen=True)
class Overlay:
    environment: Environment
    versions: dict[str, str]  # all that differs from the project, by canonical name
    base: Environment  # the one that it was built over

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """The declared ranges that are met without the overlay, and not with it."""
        unmet_before = {conflict.declaration for conflict in self.base.conflicts(self.versions)}
        unmet = self.environment.conflicts(self.versions)
        return [conflict for conflict in unmet if conflict.declaration not in unmet_before]


class Overlays:
    """One overlay for each set of installed packages, built under `scratch` on first need."""

    def __init__(self, specs: Sequence[str], scratch: str) -> None:
        self._specs = [parse_spec(spec) for spec in specs]
        self._scratch = scratch
        self._built: dict[Hashable, tuple[str, dict[str, str]]] = {}
        self._failures: dict[Hashable, Undecided] = {}
        self._lock = threading.Lock()

    def specs_for(self, environment: Environment) -> list[str]:
        return [spec.text for spec in self._specs if spec.applies_to(environment)]

    def over(self, environment: Environment) -> Overlay:
        """A build that failed is not tried again: its error is raised each time."""
        identity = environment.identity
        with self._lock:
            if identity not in self._built and identity not in self._failures:
                self._build(environment)
        if identity in self._failures:
            raise self._failures[identity]
        folder, versions = self._built[identity]
        return Overlay(environment.with_overlay(folder), versions, environment)

    def versions(self) -> dict[str, str]:
        """What differs from the project, in all the overlays that were built."""
        differences = {}
        for _, versions in self._built.values():
            differences.update(versions)
        return differences

    def _build(self, environment: Environment) -> None:
        folder = tempfile.mkdtemp(dir=self._scratch)
        specs = self.specs_for(environment)
        try:
            self._built[environment.identity] = folder, environment.build_overlay(specs, folder)
        except (Undecided, OSError) as error:
            message = f"{' '.join(specs)} could not be installed: {error}"
            self._failures[environment.identity] = Undecided(sandbox.with_network_advice(with_only_hosts(message)))


def parse_spec(text: str) -> Spec:
    text = text.strip()
    if match := _NPM_SPEC.fullmatch(text):
        return Spec(text, match[1], NPM if "@" in text else None)
    try:
        return Spec(text, Requirement(text).name, PYPI)
    except InvalidRequirement:
        raise Undecided(f"{with_only_hosts(text)!r} is not a spec such as httpx==0.28.1 or js-yaml@4") from None
