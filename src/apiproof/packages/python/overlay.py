"""A virtualenv with the wanted releases, and links to everything else that the project has."""

from __future__ import annotations

import csv
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from packaging.requirements import Requirement

from apiproof.packages.package import canonical
from apiproof.packages.python import requirements_file
from apiproof.packages.python.installed import read_metadata, site_folders
from apiproof.packages.python.pip import DRIVERS, Pip, pip_for
from apiproof.packages.python.sources.model import Sources
from apiproof.support import files, process
from apiproof.support.documents import at, strings, table
from apiproof.support.errors import Undecided
from apiproof.support.folders import PYTHON_SITES
from apiproof.support.settings_files import read_toml

# Where Python's path is long or has spaces, a script starts with sh, and its second line runs Python.
_PYTHON_SHEBANG = r"#!.*(?:python|pypy|\n'{3}exec')"
_SHEBANG_SIZE = 1000
_DATA_FOLDERS = ("share", "etc")


def make(overlay: str, specs: Sequence[str], python: str, places: list[str], sources: Sources) -> dict[str, str]:
    """Returns the versions that differ. `places` are the environment's folder and those above it.

    pip takes the project's packages as installed, so it changes only what it must. The links are made after it has
    finished, so that it cannot write through one.
    """
    folder = places[0]  # which Python is behind a shim depends on it
    original = make_virtualenv(overlay, python, folder)
    overlay_python = f"{overlay}/bin/python"
    pip = Pip(pip_for(overlay_python, folder), overlay_python, folder, sources)
    versions = pip.install(_with_declared_extras(specs, places), overlay, installed=original["path"])

    overlay_site = site_folders(overlay)[0]
    for path in original["path"]:
        if path.endswith(PYTHON_SITES):
            _link_site(path, overlay_site, overlay, replaced=set(versions))
    if original["is_virtualenv"]:
        for name in _DATA_FOLDERS:
            _link_entries(f"{original['prefix']}/{name}", f"{overlay}/{name}", hidden=set(), partly_hidden=set())
    return versions


def make_virtualenv(overlay: str, python: str, folder: str) -> dict[str, Any]:
    """Returns what the project's Python says of itself."""
    command = [python, "-B", f"{DRIVERS}/make_virtualenv.py", overlay]
    done = process.run(command, cwd=folder, timeout=process.INSTALL_TIMEOUT, env=process.steady(os.environ))
    if done.code != 0:
        raise Undecided(done.cause())
    original: dict[str, Any] = json.loads(done.text.strip().rpartition("\n")[2])
    # pip reads the pip.conf of the virtualenv that it runs in.
    os.symlink(f"{original['prefix']}/pip.conf", f"{overlay}/pip.conf")
    return original


def _with_declared_extras(specs: Sequence[str], places: list[str]) -> list[str]:
    """A project that depends on `httpx[http2]` would get what the new release needs for that extra."""
    extras: dict[str, set[str]] = {}
    for place in places:
        for name, declared in _declared_extras(place):
            extras.setdefault(canonical(name), set()).update(declared)
    requirements = [Requirement(spec) for spec in specs]
    for requirement in requirements:
        requirement.extras |= extras.get(canonical(requirement.name), set())
    return [str(requirement) for requirement in requirements]


def _declared_extras(place: str) -> Iterator[tuple[str, list[str]]]:
    """Of the main dependencies only: the others may not be installed."""
    manifest = read_toml(f"{place}/pyproject.toml")
    for text in strings(at(manifest, "project", "dependencies")):
        if requirement := requirements_file.parse_requirement(text):
            yield requirement.name, list(requirement.extras)
    for name, entry in table(at(manifest, "tool", "poetry", "dependencies")).items():
        yield name, strings(at(entry, "extras"))
    for content in requirements_file.read_all(place)[:1]:
        for line in content.lines:
            yield line.requirement.name, list(line.requirement.extras)


def _link_site(project_site: str, overlay_site: str, overlay: str, replaced: set[str]) -> None:
    """The files of replaced releases are left out, or a module that only the old release has would show through."""
    hidden = set()
    programs = []
    for distribution, path in _installed_files(project_site):
        if distribution in replaced:
            hidden.add(path)
        elif os.path.dirname(path).endswith("/bin") and not files.is_within(path, project_site):
            programs.append(path)
    partly_hidden: set[str] = set()
    for path in hidden:
        partly_hidden.update(files.upward(os.path.dirname(path), project_site))
    _link_entries(project_site, overlay_site, hidden, partly_hidden)
    for program in programs:
        link_program(program, overlay)


def _installed_files(site: str) -> Iterator[tuple[str, str]]:
    """Each distribution's canonical name with each of its paths."""
    for name in files.names_in(site):
        if name.endswith((".dist-info", ".egg-info")):
            info = f"{site}/{name}"
            distribution = canonical(read_metadata(info).name)
            for path in [info, *_recorded_paths(info)]:
                yield distribution, os.path.normpath(os.path.join(site, path))


def _recorded_paths(info: str) -> list[str]:
    paths = [row[0] for row in csv.reader(files.peek(f"{info}/RECORD").splitlines()) if row]
    if not paths:
        for module in files.peek(f"{info}/top_level.txt").split():
            paths += [module, f"{module}.py"]
    return paths


def _link_entries(source: str, target: str, hidden: set[str], partly_hidden: set[str]) -> None:
    """Link each entry whole, except that a folder shared with a replaced release, a namespace, is gone through."""
    for name in files.names_in(source):
        original, link = f"{source}/{name}", f"{target}/{name}"
        if original in hidden or name == "__pycache__":
            continue
        is_shared_with_new_release = os.path.isdir(link) and not os.path.islink(link) and "-info" not in name
        if original in partly_hidden or is_shared_with_new_release:
            _link_entries(original, link, hidden, partly_hidden)
        elif not os.path.lexists(link):
            os.makedirs(target, exist_ok=True)
            os.symlink(original, link)


def link_program(program: str, overlay: str) -> None:
    """A script gets a wrapper: its first lines name the project's Python, so `uvicorn` would serve the old fastapi."""
    link = f"{overlay}/bin/{os.path.basename(program)}"
    if os.path.lexists(link):
        return
    if re.match(_PYTHON_SHEBANG, files.head(program, _SHEBANG_SIZE)):
        command = shlex.join([f"{overlay}/bin/python", program])
        files.write(link, os.fsencode(f'#!/bin/sh\nexec {command} "$@"\n'), durable=False)
        os.chmod(link, 0o755)
    else:
        os.symlink(program, link)
