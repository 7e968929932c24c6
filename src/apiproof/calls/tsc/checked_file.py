"""A file under review, with all that the rules for members, options, exports and arguments ask about it."""

from __future__ import annotations

from functools import cached_property

from apiproof.calls.problem import Job, Problem
from apiproof.calls.tsc import usage
from apiproof.calls.tsc.compiler import Program
from apiproof.calls.tsc.installed import Installed, Packages
from apiproof.calls.tsc.shapes import Shape, Shapes
from apiproof.calls.tsc.texts import Texts
from apiproof.calls.tsc.tree import Kind, Node, Tree
from apiproof.calls.tsc.veto import Veto
from apiproof.calls.verdict import Fault, spelling_advice
from apiproof.packages.node import specifiers
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.package import Package
from apiproof.source.code import JSX, NPM, TYPESCRIPT
from apiproof.source.javascript import guards
from apiproof.support.documents import string
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from apiproof.calls.tsc.compiler import Json

_LONGEST_LIST = 110  # characters


class CheckedFile(Struct):
    job: Job
    path: str  # as the compiler knows it
    environment: NodeEnvironment
    program: Program
    tree: Tree
    shapes: Shapes
    packages: Packages
    project_code: Callable[[], list[Texts]]  # with this file as it is to be

    def type_of(self, node: Node) -> Json:
        node_type: Json = self.program.ask("getTypeAtLocation", location=node.location)
        return node_type

    def is_guarded(self, node: Node) -> bool:
        language = TYPESCRIPT if self.path.endswith("ts") else JSX
        return usage.is_excused(node) or guards.is_guarded(self.tree.text, language, node.start)

    def veto(self, shape: Shape) -> Veto:
        return Veto(shape, self.packages, self.environment, self.project_code)

    def runtime_for(self, typings_path: str) -> Installed | None:
        typings = self.packages.declaring(typings_path)
        return typings and self.packages.described_by(typings, self.environment)

    def problem(self, node: Node, runtime: Installed, fault: Fault, *, is_tentative: bool = False) -> list[Problem]:
        """None if the line is not part of the job, or a bundler puts something else in the package's place."""
        package = self._package(runtime)
        if not self.job.covers(node.line, node.line) or self.environment.has_alias_for(package.name):
            return []
        return [Problem(node.line, package, fault, is_tentative)]

    def about(self, name: str, runtime: Installed) -> str:
        """The dotted name of one of a package's types or functions, if a module that the file imports exports it."""
        for specifier, module in self._imported_modules.items():
            is_its_module = specifiers.package_name(specifier) == self._package(runtime).name
            if is_its_module and self.program.ask("getMemberInModuleExports", symbol=module["reference"], name=name):
                return f"{specifier}.{name}"
        return ""

    def _package(self, runtime: Installed) -> Package:
        """The user knows `@tanstack/react-query`, and not the `@tanstack/query-core` behind it."""
        imported = [specifiers.package_name(statement.module) for statement in self.job.code.imports()]
        if runtime.name not in imported:
            for name in filter(None, imported):
                folder = self.environment.installed_at(name)
                importer = self.packages.declaring(f"{folder}/package.json")
                if importer and runtime.name in importer.needs("dependencies"):
                    return self.environment.package(name)
        if self.environment.installed_at(runtime.name) == runtime.folder:
            return self.environment.package(runtime.name)
        return Package(NPM, runtime.name, runtime.name, string(runtime.manifest.get("version")), installed=True)

    @cached_property
    def _imported_modules(self) -> dict[str, Json]:
        modules = {}
        for statement in self.job.code.imports():
            for quote in "'\"":
                start = self.tree.text.find(f"{quote}{statement.module}{quote}")
                node = self.tree.node_at(start, start + 1) if start >= 0 else self.tree.root
                if node.kind == Kind.STRING and (
                    module := self.program.ask("getSymbolAtLocation", location=node.location)
                ):
                    modules[statement.module] = module
        return modules


def choices(name: str, names: list[str], lead: str) -> str:
    """The nearest names, or else all of them if they are few."""
    if advice := spelling_advice(name, names):
        return advice
    listed = ", ".join(sorted(names))
    return f"{lead} {listed}." if 0 < len(listed) <= _LONGEST_LIST else ""
