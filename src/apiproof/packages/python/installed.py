"""Where a Python environment keeps its packages, and what is installed there, read from its metadata."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.folders import PYTHON_SITES, is_python_environment
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEADERS_SIZE = 2048


class Distribution(Struct):
    name: str
    version: str | None


class Site(Struct):
    """One site-packages folder. Distributions go by their canonical names."""

    folder: str
    metadata: dict[str, str]  # each distribution's .dist-info or .egg-info
    sources: dict[str, str]  # the folder that each was installed from, or "" if it came from an index
    owners: dict[str, list[str]]  # the distributions that give each import name

    def distribution(self, name: str) -> Distribution:
        distribution = read_metadata(os.path.join(self.folder, self.metadata[canonical(name)]))
        if not distribution.name:
            return distribution.replace(name=name)
        return distribution


class Installed:
    def __init__(self, prefix: str) -> None:
        self._sites = [_read_site(folder) for folder in site_folders(prefix)]
        self.is_shared = bool(release_of_interpreter(prefix))  # other projects install into it too

    def distribution(self, name: str) -> Distribution | None:
        site = self._site_of(name)
        return site.distribution(name) if site else None

    def metadata_folders(self) -> dict[str, str]:
        """Each distribution's .dist-info or .egg-info, by its canonical name."""
        folders: dict[str, str] = {}
        for site in self._sites:
            for name, info in site.metadata.items():
                folders.setdefault(name, os.path.join(site.folder, info))
        return folders

    def source_of(self, name: str) -> str:
        """The folder that the distribution was installed from, if it was."""
        site = self._site_of(name)
        return site.sources[canonical(name)] if site else ""

    def sources(self) -> list[str]:
        """The folders that distributions were installed from."""
        sources = []
        for site in self._sites:
            sources += [source for source in site.sources.values() if source]
        return sources

    def modules_of(self, name: str) -> list[str]:
        wanted = canonical(name)
        modules = []
        for site in self._sites:
            modules += [module for module, owners in site.owners.items() if wanted in owners]
        return modules

    def paths_of(self, name: str) -> list[str]:
        """Where the distribution's modules are on disk, the public ones first."""
        site = self._site_of(name)
        if not site:
            return []
        paths = []
        for module in self.modules_of(site.distribution(name).name):
            stem = f"{site.folder}/{module.replace('.', '/')}"
            paths += [path for path in (stem, f"{stem}.py") if os.path.exists(path)]
        if not paths:
            return [self.source_of(name) or site.folder]
        return sorted(paths, key=lambda path: "/_" in path.removeprefix(site.folder))

    def providers(self, module: str) -> tuple[str, list[str]] | None:
        """The longest start of the module's name that belongs to a distribution, and the ones that give it."""
        while module:
            for site in self._sites:
                if module in site.owners:
                    return module, site.owners[module]
            module = module.rpartition(".")[0]
        return None

    def _site_of(self, name: str) -> Site | None:
        for site in self._sites:
            if canonical(name) in site.metadata:
                return site
        return None


def read_metadata(info: str) -> Distribution:
    """What a .dist-info or .egg-info says of itself: in its headers, or else by its own name."""
    name, _, rest = os.path.splitext(os.path.basename(info))[0].partition("-")
    version = rest.partition("-")[0] if rest else None
    headers = _headers(info)
    return Distribution(headers.get("name", name), headers.get("version", version))


def _headers(info: str) -> dict[str, str]:
    text = (
        files.head(f"{info}/METADATA", _HEADERS_SIZE)
        or files.head(f"{info}/PKG-INFO", _HEADERS_SIZE)
        or files.head(info, _HEADERS_SIZE)  # an .egg-info may be a single file
    )
    headers: dict[str, str] = {}
    for line in files.plain(text).partition("\n\n")[0].split("\n"):
        key, _, value = line.partition(":")
        if value.strip():
            headers.setdefault(key.lower(), value.strip())
    return headers


def _read_site(folder: str) -> Site:
    def index(inputs: Inputs) -> dict[str, Any]:
        from apiproof.packages.python.site_packages import index_distributions

        return index_distributions(inputs, folder)

    return Site(folder=folder, **cached("site-packages", folder, index))


def site_folders(prefix: str) -> list[str]:
    """The folders that the environment's packages are in, in the order that Python looks."""
    if os.path.basename(prefix) in PYTHON_SITES:
        return [prefix]
    if release := release_of_interpreter(prefix):
        return _sites_of_interpreter(prefix, release)
    settings = _virtualenv_settings(prefix)
    release = "python" + ".".join(_version_in(settings).split(".")[:2])
    sites = _sites_under(prefix, release)
    if settings.get("include-system-site-packages", "").lower() == "true" and settings.get("home"):
        base = os.path.dirname(settings["home"])
        sites += _sites_under(f"{base}/local", release) + _sites_under(base, release)
    return sites


def python_version(prefix: str) -> str:
    """Such as 3.12.1, or only 3.12 for a shared Python. Empty for a conda environment."""
    return release_of_interpreter(prefix).removeprefix("python") or _version_in(_virtualenv_settings(prefix))


def prefix_of(python: str) -> str | None:
    """The virtualenv or conda environment of an interpreter. Any other stands for itself, as `/usr/bin/python3.12`.

    That is because several releases may share `/usr`. None if the file is no Python that can be told, such as a shim.
    """
    real = os.path.realpath(python)
    for path in (python, real):
        if is_python_environment(prefix := os.path.dirname(os.path.dirname(path))):
            return prefix
    if release_of_interpreter(real):
        return real
    folder = os.path.dirname(real)
    for name in files.names_in(folder):  # python3 may be a hard link or a copy
        if release_of_interpreter(f"{folder}/{name}") and _is_same_size(real, f"{folder}/{name}"):
            return f"{folder}/{name}"
    return None


def release_of_interpreter(path: str) -> str:
    """Such as `python3.12`, if the path is that of an interpreter which is named so."""
    name = os.path.basename(path).removesuffix("t")
    if name.startswith("python3.") and name.removeprefix("python3.").isdigit() and os.path.isfile(path):
        return name
    return ""


def _is_same_size(one: str, other: str) -> bool:
    return os.path.isfile(one) and os.path.getsize(one) == os.path.getsize(other)


def _sites_of_interpreter(python: str, release: str) -> list[str]:
    base = os.path.dirname(os.path.dirname(python))
    libraries = []
    if not os.environ.get("PYTHONNOUSERSITE"):
        user_base = os.environ.get("PYTHONUSERBASE") or os.path.expanduser("~/.local")
        on_macos = os.path.expanduser(f"~/Library/Python/{release.removeprefix('python')}/lib/python")
        libraries += [f"{user_base}/lib/{release}", on_macos]
    if base == "/usr":
        libraries += [f"/usr/local/lib/{release}", f"/usr/local/lib64/{release}"]
    return _sites_in(libraries) + _sites_under(base, release)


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
    return _sites_in(_library_folders(prefix, release))


def _sites_in(libraries: list[str]) -> list[str]:
    sites = []
    for library in libraries:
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
