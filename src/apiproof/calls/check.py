"""Checks a change by reading packages: a verdict on each use that starts from an import. See also `checkers`."""

from __future__ import annotations

from functools import cached_property

from apiproof.calls.verdict import UNKNOWN, Verdict
from apiproof.source.code import PYPI
from apiproof.source.imports import Import
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.calls.node.reader import NodeReader
    from apiproof.calls.python.reader import PythonReader
    from apiproof.packages.package import Origin, Package
    from apiproof.packages.protocol import Environment
    from apiproof.source.change import Change
    from apiproof.source.reference import Reference
    from apiproof.support.budget import Budget

_NAMESPACE_DEPTH = 2  # after `import google`, it takes two more names to tell the package: google.cloud.storage


class CheckedUse(Struct):
    use: Reference
    package: Package
    verdict: Verdict


class CallReader:
    """It keeps what it has read of each environment, so use one for all the files of a scan."""

    def __init__(self) -> None:
        self._python_readers: dict[tuple[str, Budget], PythonReader] = {}

    def check(
        self, change: Change, environment: Environment, budget: Budget, packages: dict[Package, list[Origin]]
    ) -> Iterator[CheckedUse]:
        """Each unguarded use, on an added line, of one of these packages. They come with the file's imports of them.

        The uses come from `Change.likely_references`, so confirm one in `change.after` before reporting it.
        """
        imports = _imports_of_installed(packages)
        if not imports or change.path.endswith(".pyi"):
            return
        wanted_keys = {package.key for package in packages}
        for use, package in _uses_with_packages(change, imports, environment):
            if package.installed and package.key in wanted_keys:
                yield CheckedUse(use, package, self._verdict(use, package, environment, budget, change))

    def _verdict(
        self, use: Reference, package: Package, environment: Environment, budget: Budget, change: Change
    ) -> Verdict:
        """Picks the reader. Each is imported on first need, since a hook pays for every module that it loads."""
        if environment.ecosystem == PYPI:
            reader = self._python_reader(environment, budget)
            return reader.verdict(use, change.after.text) if reader else UNKNOWN
        return self._node_reader.verdict(use, package, environment, budget, change.path)

    def _python_reader(self, environment: Environment, budget: Budget) -> PythonReader | None:
        """None if there is no virtualenv to read."""
        from apiproof.packages.python.environment import PythonEnvironment

        assert isinstance(environment, PythonEnvironment)
        if not environment.prefix or not environment.installed:
            return None
        key = (environment.prefix, budget)  # a reader stops when its budget runs out, so a new budget needs a new one
        if key not in self._python_readers:
            from apiproof.calls.python.reader import PythonReader

            sources = environment.installed.sources()
            self._python_readers[key] = PythonReader(environment.prefix, sources, budget, environment.project_root)
        return self._python_readers[key]

    @cached_property
    def _node_reader(self) -> NodeReader:
        from apiproof.calls.node.reader import NodeReader

        return NodeReader()


def _imports_of_installed(packages: dict[Package, list[Origin]]) -> list[Import]:
    imports = []
    for package, origins in packages.items():
        if package.installed:
            imports += [origin.statement for origin in origins]
    return imports


def _uses_with_packages(
    change: Change, imports: list[Import], environment: Environment
) -> Iterator[tuple[Reference, Package]]:
    top_modules = {statement.module.partition(".")[0] for statement in imports}
    package_by_module: dict[str, Package | None] = {}
    for use in change.likely_references(imports):
        if not use.is_checkable or use.module.partition(".")[0] not in top_modules:
            continue
        module = use.module if use.loader else ".".join([use.module, *use.names[:_NAMESPACE_DEPTH]])
        if module not in package_by_module:
            package_by_module[module] = environment.origins(Import(module, use.line), change.path)[0].package
        if package := package_by_module[module]:
            yield use, package
