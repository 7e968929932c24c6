"""The two sides of a trial: the project as it is seen with the old versions, and with the new."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from apiproof.impact.report import Move
from apiproof.impact.trial import Trial
from apiproof.packages.conflicts import Conflict
from apiproof.packages.environments import environments_of
from apiproof.packages.overlays import Overlay, Overlays, parse_spec
from apiproof.packages.package import Package, canonical, same_version
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


class Side:
    """Whatever asks `project` for an environment gets this side's."""

    def __init__(self, root: str, specs: Sequence[str], in_scope: set[Hashable], scratch: str) -> None:
        self.project = Project(root)
        self.overlays = Overlays(specs, scratch) if specs else None
        self._in_scope = in_scope
        self._environments: dict[Environment, Environment] = {}
        environments_of(self.project).see_through(self._environment_for)

    def at(self, ecosystem: str, folder: str) -> Environment:
        return environments_of(self.project).at(ecosystem, folder)

    def overlay_of(self, installed: Environment) -> Overlay | None:
        if self.overlays and self.overlays.specs_for(installed) and installed.identity in self._in_scope:
            return self.overlays.over(installed)
        return None

    def _environment_for(self, installed: Environment) -> Environment:
        if installed not in self._environments:
            overlay = self.overlay_of(installed)
            self._environments[installed] = overlay.environment if overlay else installed
        return self._environments[installed]


class Sides:
    """Making it installs the releases, and raises `Undecided` if that fails."""

    def __init__(self, project: Project, trial: Trial, candidates: list[Environment], scratch: str) -> None:
        self.project = project
        self.scratch = scratch
        self.names = [parse_spec(spec).name for spec in (*trial.specs, *trial.before)]
        self.environments = _environments_to_try(trial, candidates)
        self._in_scope = {environment.identity for environment in self.environments}
        self.old = Side(project.root, trial.before, self._in_scope, scratch)
        self.new = Side(project.root, trial.specs, self._in_scope, scratch)
        moves = []
        for environment in self.environments:
            moves += self._moves_in(environment)
        self.moves = sorted(dict.fromkeys(moves), key=lambda move: (self._position_of(move), move.name))
        self._moved = {(move.ecosystem, canonical(move.name, move.ecosystem)) for move in moves}

    def covers(self, installed: Environment) -> bool:
        return installed.identity in self._in_scope

    def is_moved(self, package: Package) -> bool:
        return (package.ecosystem, canonical(package.distribution, package.ecosystem)) in self._moved

    @property
    def named_moves(self) -> list[Move]:
        return [move for move in self.moves if self._was_named(move)] or self.moves

    def conflicts(self) -> list[Conflict]:
        overlays = map(self.new.overlay_of, self.environments)
        return [conflict for overlay in overlays if overlay for conflict in overlay.conflicts]

    def _was_named(self, move: Move) -> bool:
        return canonical(move.name) in map(canonical, self.names)

    def _position_of(self, move: Move) -> int:
        """In the order in which the trial names them. Those that it does not name come last."""
        names = [canonical(name) for name in self.names]
        return names.index(canonical(move.name)) if self._was_named(move) else len(names)

    def _moves_in(self, installed: Environment) -> list[Move]:
        old, new = self.old.overlay_of(installed), self.new.overlay_of(installed)
        old_versions = old.versions if old else {}
        new_versions = new.versions if new else {}
        moves = []
        for name in old_versions | new_versions:
            package = installed.package(name)
            present = package.version if package.installed else None
            before, after = old_versions.get(name, present), new_versions.get(name, present)
            if not same_version(before or "none", after or "none"):
                moves.append(Move(name, installed.ecosystem, before or None, after or None))
        return moves


def _environments_to_try(trial: Trial, candidates: list[Environment]) -> list[Environment]:
    """Those that have one of the packages. If none has, the release is an addition, which may move others."""
    chosen: dict[Hashable, Environment] = {}
    for spec in map(parse_spec, (*trial.specs, *trial.before)):
        fitting = [environment for environment in candidates if spec.applies_to(environment)]
        if not fitting:
            raise Undecided(f"{spec.name} is not installed for any code of this project")
        having = [environment for environment in fitting if environment.package(spec.name).installed]
        for environment in having or fitting:
            chosen.setdefault(environment.identity, environment)
    return list(chosen.values())
