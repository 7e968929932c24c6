"""Works out which distribution each module in a site-packages folder belongs to."""

from __future__ import annotations

import os
import re
from urllib.parse import unquote

from apiproof.packages.package import canonical
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import read_json, string
from apiproof.support.folders import NEVER_SOURCE
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These match lines of a RECORD file.
_MODULE_FILE = re.compile(r'^"?((?:\w+/)*\w+)(?:\.[\w-]+)?\.(?:py|pyi|pyc|so|pyd)"?(?:,|$)', re.MULTILINE)
_PATH_FILE = re.compile(r"^([^/,\n]+\.pth),", re.MULTILINE)
_FINDER_FILE = re.compile(r"^(__editable__\w+_finder\.py),", re.MULTILINE)
_MAPPING_ENTRY = r"'([\w.]+)': '([^']+)'"  # in setuptools' finder, a module and its folder
_DEEPEST_NAMESPACE = 2
_NO_NAMESPACES = NEVER_SOURCE | {"build", "dist", "docs", "examples", "scripts", "src", "test", "tests", "venv"}
_LONGEST_PATH = 4096


class _Install(Struct):
    info: str  # its .dist-info or .egg-info, which is relative if it is in the site folder
    source: str  # the folder that it was installed from, if it was


def index_distributions(inputs: Inputs, site: str) -> dict[str, Any]:
    """The fields of a `Site`, as plain data for the cache."""
    metadata: dict[str, str] = {}
    sources: dict[str, str] = {}
    modules: dict[str, set[str]] = {}
    for install in _installs(inputs, site):
        name = canonical(os.path.splitext(os.path.basename(install.info))[0].partition("-")[0])
        metadata[name] = install.info
        sources[name] = install.source
        modules[name] = _modules(inputs, site, install)
    owners = _owners(modules)
    _divide_namespaces(owners, modules)
    return {"metadata": metadata, "sources": sources, "owners": owners}


def _installs(inputs: Inputs, site: str) -> list[_Install]:
    """Oldest first, so that an old version's leftover loses to the new one."""
    installs = []
    for name in inputs.names(site):
        path = f"{site}/{name}"
        if name.endswith((".dist-info", ".egg-info")) and os.path.exists(path):
            installs.append(_Install(name, _source_folder(path)))
        elif name.endswith(".egg-link"):
            source = os.path.join(site, files.head(path, _LONGEST_PATH).partition("\n")[0].strip())
            for info in inputs.names(source):
                if info.endswith(".egg-info"):
                    installs.append(_Install(f"{source}/{info}", source))
    return sorted(installs, key=lambda install: os.path.getmtime(os.path.join(site, install.info)))


def _source_folder(info: str) -> str:
    url = string(read_json(Inputs(), f"{info}/direct_url.json").get("url"))
    if not url.startswith("file://"):
        return ""
    path = unquote(url.removeprefix("file://"))
    return os.path.realpath(path) if os.path.isdir(path) else ""


def _modules(inputs: Inputs, site: str, install: _Install) -> set[str]:
    info = os.path.join(site, install.info)
    record = files.peek(f"{info}/RECORD")
    if not record:
        inputs.watch(info)  # an install that is under way writes RECORD last
    modules = _recorded_modules(record)
    if install.source:
        modules |= _editable_modules(site, record)
    if install.source or not modules:
        modules |= _top_level_modules(info, known=modules)
    return modules


def _recorded_modules(record: str) -> set[str]:
    modules = set()
    for stem in _MODULE_FILE.findall(record):
        path = stem.removesuffix("/__init__")
        if not path.startswith("__") and "__pycache__" not in path:
            modules.add(path.replace("/", "."))
    return modules


def _editable_modules(site: str, record: str) -> set[str]:
    """An editable install records no modules, but a .pth file that names their folder, or a finder that does."""
    modules = set()
    for path_file in _PATH_FILE.findall(record):
        for line in files.peek(f"{site}/{path_file}").splitlines():
            if line.startswith("/"):
                modules.update(_importable(line.strip()))
    for finder in _FINDER_FILE.findall(record):
        mapping = files.peek(f"{site}/{finder}").partition("\nMAPPING")[2].partition("\n")[0]
        for module, path in re.findall(_MAPPING_ENTRY, mapping):
            inner = [] if os.path.isfile(f"{path}/__init__.py") else _importable(path, depth=1)
            modules.update([f"{module}.{name}" for name in inner] or [module])
    return modules


def _importable(folder: str, depth: int = 0) -> list[str]:
    """A folder with no __init__.py is a namespace, of which the distribution has only what is in this copy."""
    modules = []
    for name in files.names_in(folder):
        if name.endswith(".py") and name != "setup.py":
            modules.append(name.removesuffix(".py"))
        elif os.path.isfile(f"{folder}/{name}/__init__.py"):
            modules.append(name)
        elif depth < _DEEPEST_NAMESPACE and name.isidentifier() and name not in _NO_NAMESPACES:
            modules += [f"{name}.{inner}" for inner in _importable(f"{folder}/{name}", depth + 1)]
    return modules


def _top_level_modules(info: str, known: set[str]) -> set[str]:
    """What top_level.txt adds. It names a whole namespace, such as `google`, for a distribution with one part of it."""
    left_out = {module.partition(".")[0] for module in known}
    left_out.update(files.peek(f"{info}/namespace_packages.txt").split())
    return {name.replace("/", ".") for name in files.peek(f"{info}/top_level.txt").split() if name not in left_out}


def _owners(modules: dict[str, set[str]]) -> dict[str, list[str]]:
    """A distribution owns each of its modules that is not inside another of them."""
    owners: dict[str, list[str]] = {}
    for distribution, names in sorted(modules.items()):
        for name in {_outermost(module, names) for module in names}:
            owners.setdefault(name, []).append(distribution)
    return owners


def _outermost(module: str, among: set[str]) -> str:
    end = module.find(".")
    while end >= 0:
        if module[:end] in among:
            return module[:end]
        end = module.find(".", end + 1)
    return module


def _divide_namespaces(owners: dict[str, list[str]], modules: dict[str, set[str]]) -> None:
    """Where several distributions ship the same __init__.py, as old namespace packages do, the next word decides."""
    namespaces = [name for name, distributions in owners.items() if len(distributions) > 1]
    for namespace in namespaces:
        sharers = {distribution: modules[distribution] - {namespace} for distribution in owners[namespace]}
        for name, distributions in _owners(sharers).items():
            if len(distributions) < len(sharers):
                owners[name] = distributions
