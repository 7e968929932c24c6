"""Whether an installed npm package has the subpath, the export or the member that a use needs."""

from __future__ import annotations

from apiproof.calls import quirks
from apiproof.calls.node.entries import export_for
from apiproof.calls.node.lookup import UNSURE, Lookup, OutOfTime, Value
from apiproof.calls.node.module import Module
from apiproof.calls.node.runtime import Runtime, runtime_of
from apiproof.calls.node.shape import CLASS, INTEROP, NAMESPACE, OBJECT, STUB
from apiproof.calls.verdict import PRESENT, UNKNOWN, UNREAD, Verdict
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.source.reference import CALLED, CONSTRUCTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable

    from apiproof.packages.package import Package
    from apiproof.packages.protocol import Environment
    from apiproof.source.reference import Reference
    from apiproof.support.budget import Budget

_UNFIT_KINDS = {CALLED: (NAMESPACE, OBJECT, INTEROP, STUB, CLASS), CONSTRUCTED: (NAMESPACE, OBJECT, INTEROP, STUB)}


class NodeReader:
    def __init__(self) -> None:
        self._lookups: dict[tuple[Runtime, Budget], Lookup] = {}
        self._verdicts: dict[Hashable, Verdict] = {}

    def verdict(self, use: Reference, package: Package, environment: Environment, budget: Budget, path: str) -> Verdict:
        assert isinstance(environment, NodeEnvironment)
        suffix = path.rpartition(".")[2]
        if use.module.startswith("#"):
            use = use.replace(module=environment.layout.through_subpath_imports(use.module))
        key = (environment, budget, suffix, use.module, use.names, use.loader, use.usage, use.needs_tool)
        if key not in self._verdicts:
            module = self._module(use, package, environment, budget, path)
            try:
                self._verdicts[key] = _verdict(use, module) if module else UNKNOWN
            except OutOfTime:
                return UNREAD
        return self._verdicts[key]

    def _module(
        self, use: Reference, package: Package, environment: NodeEnvironment, budget: Budget, path: str
    ) -> Module | None:
        """None if the specifier may lead somewhere else, as one with an alias, a loader or a query may."""
        folder = environment.installed_at(package.name)
        is_plain = f"{use.module}/".startswith(f"{package.name}/") and "?" not in use.module and "!" not in use.module
        if not folder or not is_plain or environment.has_alias_for(use.module):
            return None
        runtime = runtime_of(use, path, environment.layout)
        if (runtime, budget) not in self._lookups:
            self._lookups[runtime, budget] = Lookup(runtime, budget)
        subpath = use.module[len(package.name) + 1 :].rstrip("/")
        return Module(package.name, subpath, folder, use.loader, self._lookups[runtime, budget], environment)


def _verdict(use: Reference, module: Module) -> Verdict:
    if not use.names and not use.usage:
        return _subpath_verdict(module)
    if any(tool in module.environment.layout.declared for tool in quirks.PACKAGES_REPLACED_BY.get(module.package, ())):
        return UNKNOWN
    values = module.loaded()
    for count, name in enumerate(use.names, 1):
        members = module.lookup.member(values, name)
        if not members:
            from apiproof.calls.node.absence import absent_name

            return absent_name(use, count, values, module)
        values = members
    if use.usage in _UNFIT_KINDS and _are_all(module.lookup.resolved(values), _UNFIT_KINDS[use.usage]):
        from apiproof.calls.node.absence import not_callable

        return not_callable(use, values, module)
    return UNKNOWN if any(value is UNSURE for value in values) else PRESENT


def _are_all(values: list[Value], kinds: tuple[str, ...]) -> bool:
    return all(value.shape.kind in kinds for value in values)


def _subpath_verdict(module: Module) -> Verdict:
    entries = module.lookup.entries
    exports = entries.manifest(module.folder).get("exports")
    if exports is None and not module.subpath:
        return PRESENT
    is_listed = not module.subpath or (isinstance(exports, dict) and f"./{module.subpath}" in exports)
    if is_listed and entries.targets(export_for(exports, module.subpath), module.loader):
        return PRESENT
    from apiproof.calls.node.subpaths import Subpath

    return Subpath(module).verdict()
