"""Which lines use a package's names, directly or through the project's own modules."""

from __future__ import annotations

import os
from collections.abc import Collection

from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.chains import OWN, Chain, Outline, Use
from apiproof.source.change import CODE_LIMIT
from apiproof.source.code import NPM, PYPI, Code, read_code
from apiproof.source.names import Name, is_use_of, package_word
from apiproof.source.outlines import outline_of
from apiproof.support import files
from apiproof.support.budget import UNLIMITED, Budget
from apiproof.support.errors import Undecided

_MOST_HOPS = 12  # from one definition to the next


class NameFinder:
    """It keeps what it has read of the project's modules, so use one for many files."""

    def __init__(self, project: Project, budget: Budget = UNLIMITED) -> None:
        self._project = project
        self._budget = budget  # once it is spent, no further module is read
        self._outlines: dict[str, Outline] = {}
        self._own_files: dict[tuple[str, str, str], str | None] = {}

    def lines_using(self, names: Collection[Name], path: str, code: Code) -> list[int]:
        """An import alone is no use."""
        text = code.text
        last_words = {name.last_word for name in names}
        if not any(word in text for word in last_words):
            return []
        lines = set()
        for use in self.uses_of({name.words[0] for name in names}, path, code):
            if any(is_use_of(use, name, code.ecosystem) for name in names):
                lines.add(use.line)
        return sorted(lines)

    def uses_of(self, packages: Collection[str], path: str, code: Code) -> list[Use]:
        """`packages` are the first words of the names that they are imported by."""
        if path not in self._outlines:
            self._outlines[path] = outline_of(code)
        uses = []
        for use in self._outlines[path].uses:
            if chain := self._traced(use.chain, packages, path, code.ecosystem):
                uses.append(use.replace(chain=chain))
        return uses

    def _traced(
        self, start: Chain, packages: Collection[str], path: str, ecosystem: str, hops: int = 0
    ) -> Chain | None:
        """The chain from one of the packages, if it leads back to one."""
        if hops > _MOST_HOPS:
            return None
        steps = start.steps
        if start.module != OWN:
            if not start.module.startswith(".") and package_word(start.module) in packages:
                return start
            own_module = self._own_module(start, path, ecosystem)
            if own_module is None:
                return None
            path, steps = own_module
        for chain in _meanings(steps, self._outline(path)):
            if traced := self._traced(chain, packages, path, ecosystem, hops + 1):
                return traced
        return None

    def _outline(self, path: str) -> Outline:
        if path not in self._outlines:
            try:
                code = read_code(path, CODE_LIMIT) if self._budget.allows(0) else None
            except Undecided:
                code = None
            self._outlines[path] = outline_of(code) if code else Outline()
        return self._outlines[path]

    def _own_module(self, chain: Chain, importer: str, ecosystem: str) -> tuple[str, tuple[str, ...]] | None:
        """The project's file that the chain starts in, and the steps from there."""
        module, steps = chain.module, chain.steps
        while ecosystem == PYPI and steps:
            submodule = module + steps[0] if module.endswith(".") else f"{module}.{steps[0]}"
            if not self._own_file(submodule, importer, ecosystem):
                break
            module, steps = submodule, steps[1:]
        path = self._own_file(module, importer, ecosystem)
        return (path, steps) if path else None

    def _own_file(self, module: str, importer: str, ecosystem: str) -> str | None:
        key = (module, os.path.dirname(importer), ecosystem)
        if key not in self._own_files:
            find = _python_file if ecosystem == PYPI else _javascript_file
            path = find(module, importer, self._project)
            self._own_files[key] = path if path and self._project.is_own_code(path) else None
        return self._own_files[key]


def _meanings(steps: tuple[str, ...], outline: Outline) -> list[Chain]:
    if chain := outline.expand(steps):
        return [chain]
    if steps and not outline.defines(steps[0]):
        return [Chain(module, steps) for module in outline.star_modules]
    return []


def _python_file(module: str, importer: str, project: Project) -> str | None:
    dotted = module.lstrip(".")
    level = len(module) - len(dotted)
    if level:
        folders = [os.path.normpath(os.path.join(importer, *[".."] * level))]
    else:
        folders = [project.root, f"{project.root}/src", *files.upward(os.path.dirname(importer), project.root)]
    for folder in folders:
        stem = os.path.join(folder, *dotted.split("."))
        for path in (f"{stem}.py", os.path.join(stem, "__init__.py")):
            if os.path.isfile(path):
                return path
    return None


def _javascript_file(specifier: str, importer: str, project: Project) -> str | None:
    from apiproof.packages.node.environment import NodeEnvironment
    from apiproof.packages.node.layout import file_for

    folder = os.path.dirname(importer)
    if specifier.startswith("."):
        return file_for(os.path.normpath(os.path.join(folder, specifier)))
    environment = environments_of(project).at(NPM, folder)
    assert isinstance(environment, NodeEnvironment)
    return environment.layout.own_file_for(specifier, importer)
