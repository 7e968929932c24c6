"""A project's environments, and what is asked of them: where does an import come from, and at what version?"""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.packages.package import Origin, Package, canonical
from apiproof.project.project import Project
from apiproof.source.code import NPM, PYPI, Code, only_declares_types
from apiproof.source.imports import Import
from apiproof.source.reference import CALLED, CONSTRUCTED, REQUIRE
from apiproof.support.budget import UNLIMITED, Budget
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from apiproof.packages.protocol import Ecosystem, Environment
    from apiproof.packages.python.environment import PythonEcosystem

ECOSYSTEMS = (PYPI, NPM)
MOST_IMPORTS = 2000  # in one file, on a limited budget
_MEMBERS_PER_IMPORT = 10  # so many names of one `from` statement take as long as another statement


def environments_of(project: Project) -> Environments:
    return project.part(Environments)


class Environments:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lens: Callable[[Environment], Environment] | None = None

    def see_through(self, lens: Callable[[Environment], Environment]) -> None:
        """From now on, give what `lens` makes of each installed environment: an overlay of it, say."""
        self._lens = lens

    def at(self, ecosystem: str, scope: str) -> Environment:
        """The environment of code in that folder, or of that saved file. Each `folder` below may be a script too."""
        return self._seen(self._ecosystem(ecosystem).environment(scope))

    def of_file(self, path: str, code: Code) -> Environment:
        """The environment of the code, if it were at that path."""
        if code.ecosystem == PYPI:
            return self._seen(self._python.of_file(path, code.text))
        return self.at(NPM, os.path.dirname(path))

    def scope_of(self, path: str, code: Code) -> str:
        """What to give `at` for the same: the file's folder, or the file if it is a script with a header."""
        if code.ecosystem == PYPI:
            return self._python.scope_of(path, code.text)
        return os.path.dirname(path)

    def origins(self, path: str, code: Code, budget: Budget = UNLIMITED) -> list[Origin]:
        """Where each import in the code comes from, if the code were at that path."""
        statements = code.imports()
        if not statements:
            return []
        size = sum(len(statement.members) // _MEMBERS_PER_IMPORT + 1 for statement in statements)
        if budget.is_limited and size > MOST_IMPORTS:
            raise Undecided(f"{self._project.relative(path)} is over the limit of {MOST_IMPORTS:,} imports")
        if only_declares_types(path):
            statements = [statement.replace(type_only=True) for statement in statements]
        environment = self.of_file(path, code)
        origins = []
        for statement in statements:
            for origin in environment.origins(statement, path):
                # Where only a package's types are installed, its import is taken for one that the compiler drops.
                if origin.statement.type_only and not statement.type_only and _is_run(statement, code):
                    origin = origin.replace(statement=statement)
                origins.append(origin)
        return origins

    def packages(self, name: str, ecosystem: str | None, folder: str) -> list[Package]:
        """What code in the folder would get under this distribution or import name, if its version is known."""
        packages = []
        for candidate in ECOSYSTEMS:
            if not ecosystem or ecosystem == candidate:
                packages.append(self.at(candidate, folder).package(name))
        return [package for package in packages if package.version]

    def packages_anywhere(self, name: str, ecosystem: str | None, folder: str) -> list[Package]:
        """The same, or else what the project's other environments have: its backend's, say."""
        return [package for package, _ in self.locate(name, ecosystem, folder)]

    def locate(self, name: str, ecosystem: str | None, folder: str) -> list[tuple[Package, str]]:
        """Those packages, each with the folder that gets it."""
        located = [(package, folder) for package in self.packages(name, ecosystem, folder)]
        if located:
            return located
        for subproject in self._subprojects:
            located += [(package, subproject) for package in self.packages(name, ecosystem, subproject)]
        if not located and ecosystem != NPM:
            for script in self._scripts:
                located += [(package, script) for package in self.packages(name, PYPI, script)]
        return located

    def scripts_needing(self, package: Package) -> list[str]:
        """Those whose headers list it, whether or not it is installed for them."""
        scripts = []
        for script in self._scripts:
            if any(declared.key == package.key for declared in self.at(PYPI, script).declared()):
                scripts.append(script)
        return scripts

    @cached_property
    def dependencies(self) -> dict[str, Package]:
        """The packages that the project says it depends on, under each of their names, in canonical form."""
        declared = []
        for ecosystem in ECOSYSTEMS:
            for folder in self._ecosystem(ecosystem).manifest_folders():
                declared += self.at(ecosystem, folder).declared()
        by_name = {}
        for package in reversed(declared):  # of namesakes, the first wins
            for name in package.names:
                by_name[canonical(name)] = package
        return by_name

    @cached_property
    def _subprojects(self) -> list[str]:
        from apiproof.packages.subprojects import folders_with_environments

        return folders_with_environments(self._project.root)

    @cached_property
    def _scripts(self) -> list[str]:
        from apiproof.packages.subprojects import scripts_with_headers

        return scripts_with_headers(self._project.root)

    def _seen(self, installed: Environment) -> Environment:
        return self._lens(installed) if self._lens else installed

    @cached_property
    def _python(self) -> PythonEcosystem:
        from apiproof.packages.python.environment import PythonEcosystem

        return self._project.part(PythonEcosystem)

    def _ecosystem(self, name: str) -> Ecosystem:
        """Imported on first need: a write is in one language, and a hook pays for each module that it loads."""
        if name == PYPI:
            return self._python
        from apiproof.packages.node.environment import NodeEcosystem

        return self._project.part(NodeEcosystem)


def _is_run(statement: Import, code: Code) -> bool:
    """Whether the code requires the module, or calls something of it."""
    uses = [use for use in code.references() if use.module == statement.module]
    return any(use.usage in (CALLED, CONSTRUCTED) or use.loader == REQUIRE for use in uses)
