"""Finds the project's Python environment on disk. Nothing in it is run."""

from __future__ import annotations

import os

from apiproof.packages.python.layout import BUILD_FILES
from apiproof.support import files
from apiproof.support.folders import PYTHON_SITES, is_python_environment
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.project.project import Project

_MANIFESTS = (*BUILD_FILES, "requirements.txt", "Pipfile")
_USUAL_NAMES = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_MOST_NAMES = 200
_LONGEST_PATH = 4096
_POETRY_HASH_LENGTH = 8


class Choice(Struct):
    """Which environment some code gets, and why."""

    prefix: str | None  # such as `<root>/.venv`; None if versions come from lock files
    reason: str  # a clause that can follow "since"


class Discovery:
    """Finds the environments of many folders, and looks only once into each folder above them."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._prefix_inside: dict[str, str | None] = {}

    def choose(self, folder: str) -> Choice:
        if prefix := configured(self._project):
            return Choice(prefix, "apiproof.environment names it")
        places = self._project.install_folders(folder)
        if prefix := self._nearest(places):
            return Choice(prefix, "it is the nearest environment in the project")
        if prefix := _activated():
            return Choice(prefix, "it is activated")
        if prefix := _kept_by_a_tool(places):
            return Choice(prefix, "the project's tool keeps it")
        if prefix := _named_by("CONDA_PREFIX"):
            return Choice(prefix, "it is activated")
        return Choice(None, "no environment was found")

    def _nearest(self, places: list[str]) -> str | None:
        for place in places:
            if place not in self._prefix_inside:
                self._prefix_inside[place] = self._look_inside(place)
            if prefix := self._prefix_inside[place]:
                return prefix
        return None

    def _look_inside(self, folder: str) -> str | None:
        """A virtualenv with an unusual name is looked for only at the top of a project."""
        for name in _USUAL_NAMES:
            if is_python_environment(f"{folder}/{name}"):
                return f"{folder}/{name}"
        if folder == self._project.root or any(os.path.isfile(f"{folder}/{name}") for name in _MANIFESTS):
            for name in files.names_in(folder)[:_MOST_NAMES]:
                if os.path.isfile(f"{folder}/{name}/pyvenv.cfg"):
                    return f"{folder}/{name}"
        return None


def choose(project: Project, folder: str) -> Choice:
    return Discovery(project).choose(folder)


def find(project: Project, folder: str) -> str | None:
    """The prefix of one folder's environment."""
    return choose(project, folder).prefix


def configured(project: Project) -> str | None:
    """The setting may name the environment, its interpreter or its site-packages."""
    if not project.config.environment:
        return None
    for checkout in project.checkouts:
        root = checkout + project.root.removeprefix(project.top)
        prefix = os.path.normpath(os.path.join(root, os.path.expanduser(project.config.environment)))
        parent = os.path.dirname(prefix)
        if os.path.basename(parent) == "bin":
            prefix = os.path.dirname(parent)
        if os.path.isdir(prefix) and site_folders(prefix):
            return prefix
    return None


def site_folders(prefix: str) -> list[str]:
    """The folders that the environment's packages are in, in the order that Python looks."""
    if os.path.basename(prefix) in PYTHON_SITES:
        return [prefix]
    settings = _virtualenv_settings(prefix)
    release = "python" + ".".join(_version_in(settings).split(".")[:2])
    sites = _sites_under(prefix, release)
    if settings.get("include-system-site-packages", "").lower() == "true" and settings.get("home"):
        base = os.path.dirname(settings["home"])
        sites += _sites_under(f"{base}/local", release) + _sites_under(base, release)
    return sites


def python_version(prefix: str) -> str:
    """Such as 3.12.1. Empty if the environment is no virtualenv."""
    return _version_in(_virtualenv_settings(prefix))


def _version_in(settings: dict[str, str]) -> str:
    version = settings.get("version") or settings.get("version_info", "")
    return ".".join(version.split(".")[:3])


def _virtualenv_settings(prefix: str) -> dict[str, str]:
    settings = {}
    for line in files.peek(f"{prefix}/pyvenv.cfg").splitlines():
        key, _, value = line.partition("=")
        settings[key.strip()] = value.strip()
    return settings


def _sites_under(prefix: str, release: str) -> list[str]:
    sites = []
    for library in _library_folders(prefix, release):
        for name in PYTHON_SITES:
            if os.path.isdir(f"{library}/{name}"):
                sites.append(os.path.realpath(f"{library}/{name}"))
    return list(dict.fromkeys(sites))  # lib64 is often a link to lib


def _library_folders(prefix: str, release: str) -> list[str]:
    """Those of this release if it has any, and else of every release."""
    names = [name for name in files.names_in(f"{prefix}/lib") if name.startswith(("python", "pypy"))]
    # A free-threaded build has python3.13t, and Debian shares python3 between releases.
    of_this_release = [name for name in names if name.removesuffix("t") in (release, "python3")]
    libraries = []
    for name in of_this_release or names:
        libraries += [f"{prefix}/lib/{name}", f"{prefix}/lib64/{name}"]
    return [*libraries, f"{prefix}/Lib"]


def _activated() -> str | None:
    if prefix := _named_by("VIRTUAL_ENV"):
        return prefix
    # conda activates its base environment in every shell, so that one says little about a project, and comes last.
    if os.environ.get("CONDA_DEFAULT_ENV") == "base":
        return None
    return _named_by("CONDA_PREFIX")


def _named_by(variable: str) -> str | None:
    prefix = os.environ.get(variable, "")
    if os.path.isabs(prefix) and site_folders(prefix):
        return prefix
    return None


def _kept_by_a_tool(places: list[str]) -> str | None:
    """Poetry and Pipenv keep a project's environment outside it."""
    for place in places:
        if os.path.isfile(f"{place}/pyproject.toml") and (prefix := _poetry_environment(place)):
            return prefix
        if os.path.isfile(f"{place}/Pipfile") and (prefix := _pipenv_environment(place)):
            return prefix
    return None


def _poetry_environment(folder: str) -> str | None:
    for store in _poetry_stores():
        if os.path.isdir(store) and (prefix := _poetry_environment_in(store, folder)):
            return prefix
    return None


def _poetry_stores() -> list[str]:
    stores = []
    if store := os.environ.get("POETRY_VIRTUALENVS_PATH"):
        stores.append(store)
    if poetry_cache := os.environ.get("POETRY_CACHE_DIR"):
        stores.append(f"{poetry_cache}/virtualenvs")
    for user_cache in (os.environ.get("XDG_CACHE_HOME") or "~/.cache", "~/Library/Caches"):
        stores.append(f"{user_cache}/pypoetry/virtualenvs")
    return [os.path.expanduser(store) for store in stores]


def _poetry_environment_in(store: str, folder: str) -> str | None:
    """Poetry names an environment `<project>-<hash of its folder>-py3.12`, and notes the one in use in envs.toml."""
    import base64
    import hashlib

    folder_hash = base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(folder)).digest()).decode()[:_POETRY_HASH_LENGTH]
    section = files.peek(f"{store}/envs.toml").partition(f"-{folder_hash}")[2]
    release_in_use = section.partition('minor = "')[2].partition('"')[0]
    prefixes = []
    for name in files.names_in(store):
        if f"-{folder_hash}-py" in name and is_python_environment(f"{store}/{name}"):
            prefixes.append(f"{store}/{name}")
    in_use = [prefix for prefix in prefixes if prefix.endswith(f"-py{release_in_use}")]
    return max(in_use or prefixes, key=os.path.getmtime, default=None)


def _pipenv_environment(folder: str) -> str | None:
    """Pipenv writes the project's folder into a `.project` file in the environment."""
    user_data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    store = os.path.expanduser(os.environ.get("WORKON_HOME") or f"{user_data}/virtualenvs")
    for name in files.names_in(store):
        if files.head(f"{store}/{name}/.project", _LONGEST_PATH).strip() == folder:
            return f"{store}/{name}"
    return None
