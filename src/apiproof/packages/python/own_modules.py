"""Whether a Python module is the project's own."""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.packages.package import canonical
from apiproof.packages.python.layout import BUILD_FILES, modules_among
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.project.project import Project


# What projects call their own modules, written yet or not.
_USUAL_NAMES = """
api app apps backend common config conf conftest constants core crud database db helpers lib local_settings main models
routers routes schemas server services settings shared src tests tools util utils views
"""
# What protoc, Qt and version plugins generate.
_GENERATED_SUFFIXES = ("_pb2", "_pb2_grpc", "_version", "_rc", "_ui")
_GENERATED_PREFIX = "ui_"
_APPLICATION_FILES = {"requirements.txt", "Pipfile", "manage.py"}
_OFTEN_ADDED_TO_PATH = ("scripts", "lib", "src")  # by code in a folder beside them
_IMPORTS_SIZE = 4096  # a module's imports are in its first so many bytes


class Workspace(Struct):
    names: set[str]  # of the checkout's projects
    declared: set[str]  # what they depend on
    roots: dict[str, list[str]]  # by top-level name, the source roots that hold it
    loose: dict[str, list[str]]  # by name, any folders that do


class Listing(Struct):
    names: set[str]  # all that is in a folder
    modules: set[str]  # those that Python can import, without their suffixes
    is_package: bool


class SourceTree:
    """What is on disk in one project. Each folder is listed once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._listings: dict[str, Listing] = {}

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            names = files.names_in(folder)
            modules = modules_among(names)
            self._listings[folder] = Listing(set(names), modules, "__init__" in modules)
        return self._listings[folder]

    def holds(self, folder: str, words: list[str], importer: str) -> bool:
        """Whether the dotted name leads from the folder to a module or into a package. No file imports itself."""
        for word in words:
            listing = self.listing(folder)
            folder = f"{folder}/{word}"
            if word in listing.modules and os.path.splitext(importer)[0] != folder:
                return True
            if word not in listing.names:
                return False
            if self.listing(folder).is_package:
                return True
        return False

    @cached_property
    def workspace(self) -> Workspace:
        key = f"{self.project.top}\0{self.project.root}"
        return Workspace(**cached("python-workspace", key, self._read_workspace))

    def _read_workspace(self, inputs: Inputs) -> dict[str, Any]:
        from apiproof.packages.python.workspace import read_workspace

        return read_workspace(inputs, self.project.top, self.project.root)


class OwnModules:
    """The project's modules as code in one folder sees them. The tests go from sure to likely.

    In each, `path` is the file that holds the import.
    """

    def __init__(self, tree: SourceTree, folder: str) -> None:
        self._tree = tree
        self._folder = folder
        self._above = tree.project.folders_above(folder)
        homes = [place for place in self._above if self._is_a_home(place)]
        self._source_roots = []
        for home in homes:
            self._source_roots += [home, f"{home}/src"]
        # A script's folder is on the path, as is the one above a package. A package's own folder is not.
        self._script_folder = folder
        for place in self._above:
            if tree.listing(place).is_package and place not in homes:
                self._script_folder = os.path.dirname(place)

    def is_on_path(self, module: str, path: str) -> bool:
        """Whether it is in a source root, where Python looks before any installed package."""
        words = module.split(".")
        return any(self._tree.holds(root, words, path) for root in self._source_roots)

    def is_sibling(self, module: str, path: str, *, is_installed: bool) -> bool:
        """Whether it lies beside the script."""
        top, *rest = words = module.split(".")
        sibling = f"{self._script_folder}/{top}"
        if files.is_within(path, sibling):
            # In integrations/stripe/, `import stripe` means what the folder wraps, unless it names a module there.
            return self._tree.holds(sibling, rest, path)
        if not self._tree.holds(self._script_folder, words, path):
            return False
        # Deep in an application, a folder with no __init__.py is more likely part of a package than a home of scripts.
        is_deep = os.path.dirname(self._script_folder) not in self._source_roots
        if is_installed and is_deep:
            return False
        return not _is_wrapper(f"{sibling}.py", top)

    def is_in_workspace(self, module: str, path: str) -> bool:
        """Whether a project in this checkout gives it, or is about to."""
        workspace = self._tree.workspace
        words = module.split(".")
        top = words[0]
        if any(self._tree.holds(root, words, path) for root in workspace.roots.get(top, ())):
            return True
        return canonical(top) in workspace.names and self._is_inside_folder_named(top)

    def is_nearby(self, name: str, path: str) -> bool:
        """Whether anything of the project's has this name. Only a name that is no known package is asked about."""
        workspace = self._tree.workspace
        if canonical(name) in workspace.declared:
            return False
        if _is_usual_or_generated(name):
            return True
        for place in self._nearby_folders():
            if self._tree.holds(place, [name], path) or self._tree.listing(f"{place}/{name}").modules:
                return True
        if self._is_inside_folder_named(name) or canonical(name) in workspace.names:
            return True
        return any(f"{place}/{name}.py" != path for place in workspace.loose.get(name, ()))

    def _nearby_folders(self) -> list[str]:
        folders = [*self._above, *self._source_roots]
        if len(self._above) > 1:
            parent = os.path.dirname(self._folder)
            folders += [f"{parent}/{name}" for name in _OFTEN_ADDED_TO_PATH]
        return folders

    def _is_a_home(self, folder: str) -> bool:
        """Whether it is the top of a project, or of an application that is only run."""
        if folder == self._tree.project.root:
            return True
        listing = self._tree.listing(folder)
        if BUILD_FILES & listing.names:
            return True
        return bool(_APPLICATION_FILES & listing.names) and not listing.is_package

    def _is_inside_folder_named(self, name: str) -> bool:
        """The checkout's own folder does not count, since it may be called anything."""
        return any(os.path.basename(place) == name for place in self._above[:-1])


def _is_usual_or_generated(name: str) -> bool:
    return name in _USUAL_NAMES.split() or name.endswith(_GENERATED_SUFFIXES) or name.startswith(_GENERATED_PREFIX)


def _is_wrapper(path: str, name: str) -> bool:
    """A redis.py that imports redis is not the redis that its neighbours mean."""
    for line in files.head(path, _IMPORTS_SIZE).splitlines():
        first_words = line.replace(".", " ").split()[:2]
        if first_words in (["import", name], ["from", name]):
            return True
    return False
