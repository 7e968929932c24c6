"""One project: its root, its config, and the checkout that it lies in."""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.project import config
from apiproof.project.root import RECORDS, checkout_of, configured_root, find_root, main_checkout
from apiproof.support import files, folders
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import Any, TypeVar

    T = TypeVar("T")


class Project:
    """It keeps what has been looked up about it, so make one for each hook call or command."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.config = config.load(root)
        self.top = checkout_of(root) or root  # a root may be one part of a larger checkout
        self._parts: dict[Hashable, Any] = {}
        self._project_by_folder: dict[str, Project] = {}
        self._project_by_root = {root: self}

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
        folder = os.path.dirname(path)
        if folder not in self._project_by_folder:
            root = find_root(folder, self.root)
            if root not in self._project_by_root:
                self._project_by_root[root] = Project(root)
            self._project_by_folder[folder] = self._project_by_root[root]
        return self._project_by_folder[folder]

    def require_config(self) -> None:
        if self.config.problem:
            raise Undecided(self.config.problem)

    def part(self, make: Callable[[Project], T]) -> T:
        """The one object that another part of apiproof keeps about this project, such as its registry."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: T = self._parts[make]
        return part

    def relative(self, path: str) -> str:
        inside = path.removeprefix(f"{self.root}/")
        if inside != path and "./" not in f"{inside}/":  # the usual case; relpath is slow for a whole scan
            return inside
        return os.path.relpath(path, self.root)

    def folders_above(self, folder: str) -> list[str]:
        """From the folder up to the top of the checkout."""
        if not files.is_within(folder, self.top):
            return [folder]
        return list(files.upward(folder, self.top))

    @cached_property
    def checkouts(self) -> list[str]:
        """This checkout, and the main one if this is a worktree."""
        main = main_checkout(self.top)
        if main == self.top:
            return [self.top]
        return [self.top, main]

    @property
    def inherits_config(self) -> bool:
        return configured_root(self.root) != self.root

    def install_folders(self, folder: str) -> list[str]:
        """Where packages may be installed for the folder: above it, then at the same places in the main checkout."""
        above = self.folders_above(folder)
        places = list(above)
        for main in self.checkouts[1:]:
            for place in above:
                if files.is_within(place, self.top):
                    places.append(main + place.removeprefix(self.top))
        return places

    def is_own_code(self, path: str) -> bool:
        """False for installed packages and for the registry, where proofs import what is not yet proven."""
        if not any(files.is_within(path, checkout) for checkout in self.checkouts):
            return False
        if files.is_within(path, self.top):
            path = path.removeprefix(self.top)
        return f"/{RECORDS}/" not in path and ".git" not in path.split("/") and not folders.is_installed(path)
