"""Whether a Python module is the project's own."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical
from apiproof.packages.python.layout import BUILD_FILES, modules_among
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.project.project import Project


# What projects call their own modules, written yet or not, and what build steps make.
_USUAL = """
api app apps backend common config conf conftest constants core crud database db helpers lib local_settings main models
routers routes schemas server services settings shared src tests tools util utils views
"""
_GENERATED = ("_pb2", "_pb2_grpc", "_version", "_rc", "_ui")
_APPLICATION_FILES = {"requirements.txt", "Pipfile", "manage.py"}


class Workspace(Struct):
    names: set[str]  # of the checkout's projects
    declared: set[str]  # what they depend on
    roots: dict[str, list[str]]  # by top-level name, the source roots that hold it
    loose: dict[str, list[str]]  # by name, any folders that do


class OwnModules:
    """The project's modules as code in one folder sees them. The tests go from sure to likely."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self._above = project.folders_above(folder)
        homes = [place for place in self._above if place == project.root or self._is_a_home(place)]
        self._roots = [root for home in homes for root in (home, f"{home}/src")]
        # A script's folder is on the path, as is the one above a package. A package's own folder is not.
        packages = [place for place in self._above if "__init__" in self._listing(place)[0] and place not in homes]
        self._base = os.path.dirname(packages[-1]) if packages else folder

    def is_on_path(self, module: str, path: str) -> bool:
        """Whether it is in a source root, where Python looks before any installed package."""
        return any(self._holds(root, module.split("."), path) for root in self._roots)

    def is_sibling(self, module: str, path: str, is_installed: bool) -> bool:
        """Whether it lies beside the script at `path`. A folder with no __init__.py may also be a package's."""
        words = module.split(".")
        # In integrations/stripe/, `import stripe` means what the folder wraps, unless it names a module there.
        own_package = f"{self._base}/{words[0]}"
        if files.is_within(path, own_package):
            return self._holds(own_package, words[1:], path)
        if not self._holds(self._base, words, path):
            return False
        is_deep = os.path.dirname(self._base) not in self._roots
        return not (is_installed and is_deep) and not _wraps(f"{own_package}.py", words[0])

    def is_in_workspace(self, module: str, path: str) -> bool:
        """Whether a project in this checkout gives it, or is about to."""
        words = module.split(".")
        if any(self._holds(root, words, path) for root in self.workspace().roots.get(words[0], ())):
            return True
        return canonical(words[0]) in self.workspace().names and self._is_inside(words[0])

    def is_nearby(self, name: str, path: str) -> bool:
        """Whether anything of the project's has this name. Only a name that is no known package is asked about."""
        workspace = self.workspace()
        if canonical(name) in workspace.declared:
            return False
        if name in _USUAL.split() or name.endswith(_GENERATED) or name.startswith("ui_"):
            return True
        parent = os.path.dirname(self._above[0]) if self._above[1:] else ""
        for place in [*self._above, *self._roots, *(f"{parent}/{it}" for it in ("scripts", "lib", "src") if parent)]:
            if self._holds(place, [name], path) or self._listing(f"{place}/{name}")[0]:
                return True
        if self._is_inside(name):
            return True
        places = workspace.loose.get(name, ())
        return canonical(name) in workspace.names or any(f"{place}/{name}.py" != path for place in places)

    def workspace(self) -> Workspace:
        return self._project.remember(_survey, self._project.top, self._project.root)

    def _is_a_home(self, folder: str) -> bool:
        """Of a project, or of an application that is only run."""
        modules, names = self._listing(folder)
        return bool(BUILD_FILES & names or (_APPLICATION_FILES & names and "__init__" not in modules))

    def _is_inside(self, name: str) -> bool:
        return any(os.path.basename(place) == name for place in self._above[:-1])

    def _holds(self, folder: str, words: list[str], path: str) -> bool:
        for word in words:
            modules, names = self._listing(folder)
            folder = f"{folder}/{word}"
            if word in modules and os.path.splitext(path)[0] != folder:
                return True
            if word not in names:
                return False
            if "__init__" in self._listing(folder)[0]:
                return True
        return False

    def _listing(self, folder: str) -> tuple[set[str], set[str]]:
        return self._project.remember(_listing, folder)


def _wraps(path: str, name: str) -> bool:
    """A redis.py that imports redis is not the redis that its neighbours mean."""
    lines = (line.replace(".", " ").split()[:2] for line in files.head(path, 4096).splitlines())
    return any(words in (["import", name], ["from", name]) for words in lines)


def _listing(folder: str) -> tuple[set[str], set[str]]:
    names = files.names_in(folder)
    return modules_among(names), set(names)


def _survey(top: str, root: str) -> Workspace:
    def survey(inputs: Inputs) -> dict[str, Any]:
        from apiproof.packages.python import workspace

        return workspace.survey(inputs, top, root)

    return Workspace(**cached("python-workspace", f"{top}\0{root}", survey))
