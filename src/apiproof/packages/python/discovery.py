"""Finds the project's Python environment on disk. Nothing in it is run."""

from __future__ import annotations

import os

from apiproof.packages.python.layout import BUILD_FILES
from apiproof.support import files
from apiproof.support.folders import is_python_environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.project.project import Project

_MANIFESTS = (*BUILD_FILES, "requirements.txt", "Pipfile")
_USUAL = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_MOST_NAMES = 200


def find(project: Project, folder: str) -> str | None:
    """The environment's prefix, such as `<root>/.venv`."""
    return configured(project) or next(_candidates(project, folder), None)


def site_folders(prefix: str) -> list[str]:
    if os.path.basename(prefix) in ("site-packages", "dist-packages"):
        return [prefix]
    lines = (line.partition("=") for line in files.peek(f"{prefix}/pyvenv.cfg").splitlines())
    settings = {key.strip(): value.strip() for key, _, value in lines}
    release = "python" + ".".join((settings.get("version") or settings.get("version_info", "")).split(".")[:2])
    found = _sites(prefix, release)
    if settings.get("include-system-site-packages", "").lower() == "true" and settings.get("home"):
        base = os.path.dirname(settings["home"])
        found += _sites(f"{base}/local", release) + _sites(base, release)
    return found


def _sites(prefix: str, release: str) -> list[str]:
    names = [name for name in files.names_in(f"{prefix}/lib") if name.startswith(("python", "pypy"))]
    names = [name for name in names if name.removesuffix("t") in (release, "python3")] or names
    libraries = [f"{prefix}/{lib}/{name}" for name in names for lib in ("lib", "lib64")] + [f"{prefix}/Lib"]
    sites = (f"{library}/{site}" for library in libraries for site in ("site-packages", "dist-packages"))
    return list(dict.fromkeys(os.path.realpath(site) for site in sites if os.path.isdir(site)))


def configured(project: Project) -> str | None:
    """The setting may name the environment, its interpreter or its site-packages."""
    for checkout in project.checkouts if project.config.environment else ():
        root = checkout + project.root.removeprefix(project.top)
        path = os.path.normpath(os.path.join(root, os.path.expanduser(project.config.environment)))
        prefix = os.path.dirname(os.path.dirname(path)) if os.path.basename(os.path.dirname(path)) == "bin" else path
        if os.path.isdir(prefix) and site_folders(prefix):
            return prefix
    return None


def _candidates(project: Project, folder: str) -> Iterator[str]:
    places = project.install_folders(folder)
    for place in places:
        yield from project.remember(_inside, project, place)
    # conda activates its base environment in every shell, so that one says little about a project.
    in_base = os.environ.get("CONDA_DEFAULT_ENV") == "base"
    yield from _named_by("VIRTUAL_ENV")
    yield from () if in_base else _named_by("CONDA_PREFIX")
    for place in places:
        if os.path.isfile(f"{place}/pyproject.toml"):
            yield from _poetry(place)
        if os.path.isfile(f"{place}/Pipfile"):
            yield from _pipenv(place)
    yield from _named_by("CONDA_PREFIX")


def _inside(project: Project, folder: str) -> list[str]:
    usual = next(filter(is_python_environment, (f"{folder}/{name}" for name in _USUAL)), None)
    if usual:
        return [usual]
    if folder != project.root and not any(os.path.isfile(f"{folder}/{name}") for name in _MANIFESTS):
        return []
    others = (f"{folder}/{name}" for name in files.names_in(folder)[:_MOST_NAMES])
    return [other for other in others if os.path.isfile(f"{other}/pyvenv.cfg")]


def _named_by(variable: str) -> list[str]:
    prefix = os.environ.get(variable, "")
    return [prefix] if os.path.isabs(prefix) and site_folders(prefix) else []


def _poetry(folder: str) -> list[str]:
    """Poetry names an environment `<project>-<hash of its folder>-py3.12`, and notes the one in use in envs.toml."""
    caches = [os.environ.get("XDG_CACHE_HOME") or "~/.cache", "~/Library/Caches"]
    homes = [os.environ.get("POETRY_CACHE_DIR"), *(f"{cache}/pypoetry" for cache in caches)]
    stores = [os.environ.get("POETRY_VIRTUALENVS_PATH"), *(f"{home}/virtualenvs" for home in homes if home)]
    for store in filter(os.path.isdir, (os.path.expanduser(store) for store in stores if store)):
        import base64
        import hashlib

        mark = base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(folder)).digest()).decode()[:8]
        in_use = files.peek(f"{store}/envs.toml").partition(f"-{mark}")[2].partition('minor = "')[2].partition('"')[0]
        found = [f"{store}/{name}" for name in files.names_in(store) if f"-{mark}-py" in name]
        if found := list(filter(is_python_environment, found)):
            return sorted(found, key=lambda prefix: (not prefix.endswith(f"-py{in_use}"), -os.path.getmtime(prefix)))
    return []


def _pipenv(folder: str) -> list[str]:
    """Pipenv writes the project's folder into a `.project` file in the environment."""
    data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    store = os.path.expanduser(os.environ.get("WORKON_HOME") or f"{data}/virtualenvs")
    prefixes = (f"{store}/{name}" for name in files.names_in(store))
    return [prefix for prefix in prefixes if files.head(f"{prefix}/.project", 4096).strip() == folder]
