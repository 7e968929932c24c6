"""A virtualenv with the wanted releases, and links to everything else that the project has."""

from __future__ import annotations

import csv
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from apiproof.packages.package import canonical
from apiproof.packages.python.installed import read_metadata
from apiproof.support import build, files, libraries, process
from apiproof.support.errors import Undecided
from apiproof.support.folders import PYTHON_SITES

_PRINT_SITES = f"import json, sys; print(json.dumps([p for p in sys.path if p.endswith({PYTHON_SITES!r})]))"
_PIP_OPTIONS = ("--no-user", "--no-input", "--quiet", "--disable-pip-version-check")
# A cached page may lack the wanted release. The older pip always refreshes, and would refuse that as a flag.
_PIP_SETTINGS = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_REFRESH_PACKAGE": ":all:"}
# Where Python's path is long or has spaces, a script starts with sh, and its second line runs Python.
_PYTHON_SHEBANG = r"#!.*(?:python|pypy|\n'{3}exec')"
_SHEBANG_SIZE = 1000


def make(overlay: str, specs: Sequence[str], python: str, folder: str) -> dict[str, str]:
    """Returns the versions that differ. pip plans against the project's packages, so it changes only what it must."""
    steps = _Steps(overlay, specs)
    # Which Python is behind a shim depends on the folder.
    python = steps.run(python, "-c", "import sys; print(sys.executable)", cwd=folder)
    pip_install = [f"{pip_for(python, folder)}/pip/__pip-runner__.py", "install", *_PIP_OPTIONS]
    steps.run(python, *pip_install, "--dry-run", "--upgrade", "--report", "plan.json", *specs)
    plan = json.loads(files.peek(f"{overlay}/plan.json"))["install"]
    versions = {canonical(release["metadata"]["name"]): release["metadata"]["version"] for release in plan}

    steps.make_virtualenv(python)
    overlay_python = f"{overlay}/bin/python"
    if plan:
        steps.run(overlay_python, *pip_install, "--no-deps", *map(_pinned, plan))
    overlay_site = steps.sites_of(overlay_python)[0]
    for project_site in steps.sites_of(python):
        _link_site(project_site, overlay_site, overlay, replaced=set(versions))
    return versions


def pip_for(python: str, folder: str) -> str:
    """The folder of the bundled pip that runs on this Python."""
    command = [python, "-B", "-c", "import sys; print(sys.version_info < (3, 10))"]
    output = process.run(command, cwd=folder, timeout=process.INSTALL_TIMEOUT, errors=False).text
    if output.split()[-1:] == ["True"]:
        return build.build(libraries.OLD_PIP)
    return build.build(libraries.PIP)


@dataclass(frozen=True)
class _Steps:
    """The commands that build one overlay. If any fails, the specs could not be installed."""

    overlay: str
    specs: Sequence[str]

    def run(self, python: str, *arguments: str, cwd: str | None = None) -> str:
        """Returns the last line of the output."""
        env = process.steady({**os.environ, **_PIP_SETTINGS})
        command = (python, "-B", *arguments)
        done = process.run(command, cwd=cwd or self.overlay, timeout=process.INSTALL_TIMEOUT, env=env)
        if done.code != 0:
            raise Undecided(f"{' '.join(self.specs)} could not be installed: {done.cause()}")
        return done.text.strip().rpartition("\n")[2]

    def make_virtualenv(self, python: str) -> None:
        self.run(python, "-m", "venv", "--without-pip", self.overlay)
        prefix = self.run(python, "-c", "import sys; print(sys.prefix)")
        # pip reads the pip.conf of the virtualenv that it runs in.
        os.symlink(f"{prefix}/pip.conf", f"{self.overlay}/pip.conf")

    def sites_of(self, python: str) -> list[str]:
        sites: list[str] = json.loads(self.run(python, "-c", _PRINT_SITES))
        return sites


def _pinned(release: dict[str, Any]) -> str:
    """The requirement for one entry of pip's report."""
    name = release["metadata"]["name"]
    if release.get("is_direct"):
        return f"{name} @ {release['download_info']['url']}"
    return f"{name}=={release['metadata']['version']}"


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
        _link_program(program, overlay)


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


def _link_program(program: str, overlay: str) -> None:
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
