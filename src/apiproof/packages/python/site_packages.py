"""Works out which distribution each module in a site-packages folder belongs to."""

from __future__ import annotations

import os
import re
from urllib.parse import unquote

from apiproof.packages.package import canonical
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import read_json, string

_MODULE_FILE = re.compile(r'^"?((?:\w+/)*\w+)(?:\.[\w-]+)?\.(?:py|pyi|pyc|so|pyd)"?(?:,|$)', re.MULTILINE)
_PATH_FILE = re.compile(r"^([^/,\n]+\.pth),", re.MULTILINE)


def survey(inputs: Inputs, site: str) -> tuple[dict[str, tuple[str, str]], dict[str, list[str]]]:
    """Each distribution's metadata folder and source, and the distributions that give each import name."""
    entries: dict[str, tuple[str, str]] = {}
    modules: dict[str, set[str]] = {}
    for info, source in _metadata_folders(inputs, site):
        name = canonical(os.path.splitext(os.path.basename(info))[0].partition("-")[0])
        entries[name] = (info, source)
        modules[name] = _modules(inputs, site, os.path.join(site, info), source)
    owners = _owners(modules)
    # Where several distributions ship the same __init__.py, as old namespace packages do, the next word decides.
    for shared in [name for name, found in owners.items() if len(found) > 1]:
        below = {name: modules[name] - {shared} for name in owners[shared]}
        owners.update((name, found) for name, found in _owners(below).items() if len(found) < len(below))
    return entries, owners


def _metadata_folders(inputs: Inputs, site: str) -> list[tuple[str, str]]:
    """Oldest first, so that an old version's leftover loses to the new one."""
    found = []
    for name in inputs.names(site):
        path = f"{site}/{name}"
        if name.endswith((".dist-info", ".egg-info")) and os.path.exists(path):
            url = string(read_json(Inputs(), f"{path}/direct_url.json").get("url"))
            source = unquote(url.removeprefix("file://")) if url.startswith("file://") else ""
            found.append((name, os.path.realpath(source) if os.path.isdir(source) else ""))
        elif name.endswith(".egg-link"):
            source = os.path.join(site, files.head(path, 4096).partition("\n")[0].strip())
            found += [(f"{source}/{info}", source) for info in inputs.names(source) if info.endswith(".egg-info")]
    return sorted(found, key=lambda entry: os.path.getmtime(os.path.join(site, entry[0])))


def _modules(inputs: Inputs, site: str, info: str, source: str) -> set[str]:
    record = files.peek(f"{info}/RECORD")
    if not record:
        inputs.watch(info)  # an install that is under way writes RECORD last
    paths = (path.removesuffix("/__init__") for path in _MODULE_FILE.findall(record))
    found = {path.replace("/", ".") for path in paths if not path.startswith("__") and "__pycache__" not in path}
    if source:
        for path_file in _PATH_FILE.findall(record):
            for line in files.peek(f"{site}/{path_file}").splitlines():
                found.update(_importable(line.strip()) if line.startswith("/") else ())
    if source or not found:
        declared = files.peek(f"{info}/top_level.txt").split()
        namespaces = files.peek(f"{info}/namespace_packages.txt").split()
        tops = {name.partition(".")[0] for name in found}
        found.update(name.replace("/", ".") for name in declared if name not in namespaces and name not in tops)
    return found


def _importable(folder: str) -> list[str]:
    names = files.names_in(folder)
    modules = [name.removesuffix(".py") for name in names if name.endswith(".py") and name != "setup.py"]
    return modules + [name for name in names if os.path.isfile(f"{folder}/{name}/__init__.py")]


def _owners(modules: dict[str, set[str]]) -> dict[str, list[str]]:
    """A distribution owns each module of its own that is not inside another one of its own."""
    owners: dict[str, list[str]] = {}
    for distribution, own in sorted(modules.items()):
        for name in {_outermost(module, own) for module in own}:
            owners.setdefault(name, []).append(distribution)
    return owners


def _outermost(module: str, own: set[str]) -> str:
    end = module.find(".")
    while end >= 0 and module[:end] not in own:
        end = module.find(".", end + 1)
    return module if end < 0 else module[:end]
