"""The names of a package that a project uses, and that no decided claim has touched."""

from __future__ import annotations

import os
from collections import Counter

from apiproof.packages.environments import environments_of
from apiproof.packages.name_uses import NameFinder
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import FAIL, PASS, Claim
from apiproof.registry.reliance import readable
from apiproof.registry.subjects import mentions
from apiproof.source.chains import Use
from apiproof.source.names import is_use_of, package_word, parse_name, spelling


def untouched_names(package: Package, importing_files: list[str], project: Project) -> list[str]:
    """The most used first. A keyword is given only if its function is touched."""
    claims = []
    for record in registry_of(project).covering(package):
        claims += record.claims(PASS) + record.claims(FAIL)
    counts: Counter[str] = Counter()
    for use, number in _uses(package, importing_files, project).items():
        name = spelling(use, package.ecosystem)
        if not name or _is_touched(use, claims, package):
            continue
        if not use.keyword or _is_touched(use.replace(keyword=""), claims, package):
            counts[name] += number
    return sorted(counts, key=lambda name: (-counts[name], name))


def _uses(package: Package, importing_files: list[str], project: Project) -> Counter[Use]:
    """Counted whatever their line. The `linalg` of `numpy.linalg.norm` is only the way to a name, and is left out."""
    finder = NameFinder(project)
    counts: Counter[Use] = Counter()
    for path, code in readable([os.path.join(project.root, file) for file in importing_files]):
        origins = environments_of(project).origins(path, code)
        modules = [
            origin.statement.module for origin in origins if origin.package and origin.package.key == package.key
        ]
        counts.update(use.replace(line=0) for use in finder.uses_of(set(map(package_word, modules)), path, code))
    for use, number in list(counts.items()):
        if use.chain.steps and not use.keyword:
            counts[Use(0, use.chain.replace(steps=use.chain.steps[:-1]))] -= number
    return +counts


def _is_touched(use: Use, claims: list[Claim], package: Package) -> bool:
    """A claim that lists no names touches those that its sentence has."""
    for claim in claims:
        if not claim.names and use.chain.steps and mentions(claim.claim, use.keyword or use.chain.steps[-1]):
            return True
        for name in map(parse_name, claim.names):
            if is_use_of(use, name if use.keyword else name.replace(keyword=""), package.ecosystem):
                return True
    return False
