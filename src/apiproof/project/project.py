"""One project, and the two questions asked of it: where does an import come from, and at which version?"""

from __future__ import annotations

import os

from apiproof.project import config
from apiproof.project.package import Origin, Package
from apiproof.project.root import RECORDS, checkout_of, find_root, main_checkout
from apiproof.source.code import NPM, PYPI, Code, only_declares_types
from apiproof.support import files
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import Any, TypeVar

    from typing_extensions import TypeVarTuple, Unpack

    from apiproof.project.node.resolver import NodeResolver
    from apiproof.project.python.resolver import PythonResolver

    T = TypeVar("T")
    Ts = TypeVarTuple("Ts")

_INSTALLED = {"node_modules", "site-packages", "dist-packages", ".git"}
_ENVIRONMENTS = {".venv", "venv", "node_modules", "uv.lock", "poetry.lock", "requirements.txt", "package-lock.json"}
_MOST_FOLDERS = 200


class Project:
    """It remembers what it has looked up, so make one per hook call or command."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.config = config.load(root)
        self.top = checkout_of(root) or root  # a root may be one part of a larger checkout
        self._known: dict[Hashable, Any] = {}

    @classmethod
    def around(cls, folder: str) -> Project:
        """The project that a command in this folder is about."""
        folder = os.path.realpath(folder)
        return cls(find_root(folder, folder))

    @classmethod
    def checked(cls, folder: str = ".") -> Project:
        """The same, for what cannot go on with an unreadable config."""
        project = cls.around(folder)
        project.require_config()
        return project

    def of(self, path: str) -> Project:
        """The project that the hook would judge the file by: this one, or one nested in it."""
        root = self.remember(find_root, os.path.dirname(path), self.root)
        return self if root == self.root else self.remember(Project, root)

    def require_config(self) -> None:
        if self.config.problem:
            raise Undecided(self.config.problem)

    def remember(self, compute: Callable[[Unpack[Ts]], T], *arguments: Unpack[Ts]) -> T:
        """Call it, unless this project already has with these arguments."""
        key = (compute, arguments)
        if key not in self._known:
            self._known[key] = compute(*arguments)
        answer: T = self._known[key]
        return answer

    def relative(self, path: str) -> str:
        inside = path.removeprefix(f"{self.root}/")
        return inside if inside != path and "./" not in f"{inside}/" else os.path.relpath(path, self.root)

    def folders_above(self, folder: str) -> list[str]:
        """From the folder up to the top of the checkout."""
        return list(files.upward(folder, self.top if files.is_within(folder, self.top) else folder))

    def checkouts(self) -> list[str]:
        """This checkout, and the main one if this is a worktree."""
        return list(dict.fromkeys([self.top, self.remember(main_checkout, self.top)]))

    def install_folders(self, folder: str) -> list[str]:
        """Where packages may be installed for the folder: above it, then at the same places in the main checkout."""
        above = self.folders_above(folder)
        inside = [place.removeprefix(self.top) for place in above if files.is_within(place, self.top)]
        return above + [main + place for main in self.checkouts()[1:] for place in inside]

    def is_own_code(self, path: str) -> bool:
        """False for installed packages and for the registry, where proofs import what is not yet proven."""
        inside = any(files.is_within(path, checkout) for checkout in self.checkouts())
        below = path.removeprefix(self.top) if files.is_within(path, self.top) else path
        return inside and f"/{RECORDS}/" not in below and not _INSTALLED.intersection(below.split("/"))

    def origins(self, path: str, code: Code, most: int | None = None) -> list[Origin]:
        """Where each import in the code comes from, if the code were at that path."""
        statements = code.imports()
        if not statements:
            return []
        if most and sum(len(each.members) // 10 + 1 for each in statements) > most:
            raise Undecided(f"{self.relative(path)} is over the limit of {most:,} imports")
        if only_declares_types(path):
            statements = [statement.replace(type_only=True) for statement in statements]
        resolver = self.resolver(code.ecosystem, os.path.dirname(path))
        return [origin for statement in statements for origin in resolver.origins(statement, path)]

    def packages(self, name: str, ecosystem: str | None, folder: str) -> list[Package]:
        """What code in the folder would get under this distribution or import name, if its version is known."""
        found = (self.resolver(each, folder).package(name) for each in ([ecosystem] if ecosystem else [PYPI, NPM]))
        return [package for package in found if package.version]

    def packages_anywhere(self, name: str, ecosystem: str | None, folder: str) -> list[Package]:
        """The same, or else what the project's other environments have: its backend's, say."""
        return [package for package, _ in self.locate(name, ecosystem, folder)]

    def locate(self, name: str, ecosystem: str | None, folder: str) -> list[tuple[Package, str]]:
        """Those packages, each with the folder that gets it."""
        if found := self.packages(name, ecosystem, folder):
            return [(package, folder) for package in found]
        places = self.remember(_with_environments, self.root)
        return [(package, place) for place in places for package in self.packages(name, ecosystem, place)]

    def resolver(self, ecosystem: str, folder: str) -> PythonResolver | NodeResolver:
        if ecosystem == PYPI:
            from apiproof.project.python.resolver import PythonResolver

            return self.remember(PythonResolver, self, folder)
        from apiproof.project.node.resolver import NodeResolver

        return self.remember(NodeResolver, self, folder)


def _with_environments(root: str) -> list[str]:
    return folders_holding(root, _ENVIRONMENTS)


def folders_holding(root: str, marks: set[str]) -> list[str]:
    """The folders, one or two below the root, that hold one of these names."""
    found, level = [], [root]
    for _ in range(2):
        names = ((folder, name) for folder in level for name in files.names_in(folder)[:_MOST_FOLDERS])
        paths = (f"{folder}/{name}" for folder, name in names if "." not in name and name not in _ENVIRONMENTS)
        level = list(filter(os.path.isdir, paths))[:_MOST_FOLDERS]
        found += [folder for folder in level if marks.intersection(files.names_in(folder))]
    return found
