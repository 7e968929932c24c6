"""Whether code elsewhere may supply a name that a module lacks: the project, a plugin, or the rest of the package."""

from __future__ import annotations

import os
import re

from apiproof.calls.node.entries import package_folder_of
from apiproof.calls.node.lookup import Lookup, OutOfTime, Value
from apiproof.calls.node.runtime_files import runtime_files
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.source.code import NOTEBOOK, PYTHON, language_by_name
from apiproof.support import files
from apiproof.support.documents import table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_LARGEST = 4 * files.MB
_PLUGIN_HOOKS = ("use", "extend", "mixin", "plugin", "install", "addMethod", "register")
_NOT_SOURCE = ("node_modules", ".git", ".next", "dist", "build", "coverage", "target", "vendor", ".cache", ".turbo")
_NOT_IMPORTED = r"(?<!this)(?<!exports)(?<!prototype)"


class Additions:
    def __init__(self, lookup: Lookup, environment: NodeEnvironment, package: str) -> None:
        self._lookup = lookup
        self._environment = environment
        self._package = package

    def project_declares(self, name: str) -> bool:
        """By `declare module`, or by a mock, which may have names of its own."""
        quoted = rf"""['"]{re.escape(self._package)}(?:/[^'"\n]*)?['"]"""
        for path, text in self._texts(self._project_files(), name if name != "default" else self._package):
            if f"/__mocks__/{self._package}" in path or re.search(
                rf"(?:declare\s+module|[mM]ock\w*\()\s*{quoted}", text
            ):
                return True
        return False

    def project_mocks(self) -> bool:
        return any(f"/__mocks__/{self._package}" in path for path in self._project_files())

    def may_assign(self, owner: Value, name: str) -> bool:
        """For an object that is not frozen."""
        if any(hook in owner.shape.members for hook in _PLUGIN_HOOKS):
            return True
        escaped = re.escape(name)
        if re.search(rf"this\.{escaped}\s*=(?!=)|this\[[^\]\n]{{1,80}}\]\s*=(?!=)", self._small_text(owner.file)):
            return True
        assignment = re.compile(rf"""{_NOT_IMPORTED}(?:\.{escaped}|\[['"]{escaped}['"]\])\s*(?:\?\?|\|\|)?=(?![=>])""")
        for folder in {package_folder_of(owner.file), *self._plugins()}:
            if any(assignment.search(text) for _, text in self._texts(runtime_files(folder), name)):
                return True
        for _, text in self._texts(self._project_files(), self._package):
            if assignment.search(text) or "promisifyAll(" in text or (name in text and _copies_onto(text)):
                return True
        return False

    def _small_text(self, path: str) -> str:
        """In a bundle, `this` is nearly always some class's."""
        text = files.peek(path, _LARGEST)
        return "" if "__esModule" in text or "export {" in text else text

    def _plugins(self) -> Iterator[str]:
        """The project's dependencies that are named after the package and want it as a peer, or not at all."""
        word = self._package.rpartition("/")[2]
        for name in self._environment.layout.declared:
            if name == self._package or word not in name or name.startswith("@types/"):
                continue
            folder = self._environment.installed_at(name)
            if folder and self._package not in table(self._lookup.entries.manifest(folder).get("dependencies")):
                yield folder

    def _project_files(self) -> Iterator[str]:
        for parent, subfolders, names in os.walk(self._environment.project_root):
            self._check_time()
            subfolders[:] = [name for name in subfolders if name not in _NOT_SOURCE and not name.endswith("venv")]
            for name in names:
                if language_by_name(name) not in (None, PYTHON, NOTEBOOK):
                    yield f"{parent}/{name}"

    def _texts(self, paths: Iterable[str], word: str) -> Iterator[tuple[str, str]]:
        for path in paths:
            self._check_time()
            text = files.peek(path, _LARGEST)
            if word in text:
                yield path, text

    def _check_time(self) -> None:
        if not self._lookup.budget.allows(0):
            raise OutOfTime


def _copies_onto(text: str) -> bool:
    return "Object.assign(" in text or "Object.defineProperty(" in text
