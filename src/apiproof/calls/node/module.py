"""One specifier of an installed package, as one kind of runtime would load it."""

from __future__ import annotations

from apiproof.calls.node.lookup import Lookup, Value
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.support.struct import Struct


class Module(Struct):
    package: str
    subpath: str  # empty for the package itself
    folder: str
    loader: str
    lookup: Lookup
    environment: NodeEnvironment

    @property
    def specifier(self) -> str:
        return f"{self.package}/{self.subpath}".rstrip("/")

    def files(self) -> list[str]:
        return self.lookup.entries.of_package(self.folder, self.subpath, self.loader)

    def loaded(self) -> list[Value]:
        return self.lookup.modules(self.files(), self.loader)
