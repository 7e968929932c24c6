"""Releases that the user names. A name that the project does not have is never installed on its own."""

from __future__ import annotations

from collections.abc import Sequence

from apiproof.calls.verdict import spelling_advice
from apiproof.gate.install_advice import install_advice
from apiproof.impact.selection.place import Place
from apiproof.impact.selection.places import places_of
from apiproof.impact.trial import Trial
from apiproof.packages.overlays import Spec, parse_spec
from apiproof.packages.package import Package, canonical
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support.errors import Undecided


def named(project: Project, texts: Sequence[str]) -> Trial:
    """A package that is new may come along with an upgrade, as pydantic-settings does with pydantic 2."""
    specs = []
    additions = []
    for spec in map(parse_spec, texts):
        packages = [package for package in _installed(spec.name, project) if _is_meant(package, spec)]
        if packages:
            specs += [_by_distribution(spec, package) for package in packages]
        elif spec.ecosystem is None:
            raise Undecided(_why_not_installed(spec, project))
        else:
            additions.append(spec)
    if not specs:
        raise Undecided(_why_not_installed(additions[0], project))
    specs = list(dict.fromkeys([*specs, *(spec.text for spec in additions)]))
    notes = [f"{spec.name} is not installed, so it was added beside the others" for spec in additions]
    return Trial(tuple(specs), " ".join(specs), notes=tuple(notes))


def _installed(name: str, project: Project) -> list[Package]:
    packages = [place.environment.package(name) for place in places_of(project)]
    return [package for package in packages if package.installed]


def _is_meant(package: Package, spec: Spec) -> bool:
    return spec.ecosystem in (None, package.ecosystem)


def _by_distribution(spec: Spec, package: Package) -> str:
    """`yaml` is imported from PyYAML, and on the index it is another package's name."""
    if package.ecosystem != PYPI or canonical(spec.name) == canonical(package.distribution):
        return spec.text
    return package.distribution + spec.text.removeprefix(spec.name)


def _why_not_installed(spec: Spec, project: Project) -> str:
    places = places_of(project)
    for place in places:
        package = place.environment.package(spec.name)
        if package.installed:
            example = place.environment.spec(package, "VERSION")
            return f"{spec.name} is a package from {package.ecosystem} here. Name its release as {example}"
    for place in places:
        if canonical(spec.name, place.ecosystem) in place.wanted:
            advice = install_advice(place.environment.package(spec.name), place.environment).rstrip(".")
            return f"there is no {spec.name} to compare with. {advice}"
    return f"{spec.name} is not installed in this project. {spelling_advice(spec.name, _names(places))}".rstrip(". ")


def _names(places: list[Place]) -> set[str]:
    names: set[str] = set()
    for place in places:
        names.update(place.wanted, place.needs)
    return names
