"""Gives a copy of the project a virtualenv: links to one side's packages, with editable installs led to the copy."""

from __future__ import annotations

import os
import re
import shlex

from apiproof.impact.code.probing import DRIVERS
from apiproof.impact.suite.copies import Copy
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.installed import site_folders
from apiproof.packages.python.overlay import link_program, make_virtualenv
from apiproof.support import files
from apiproof.support.folders import PYTHON_SITES

_SCRIPT_SIZE = 4000
_NAMES_A_PROJECT = r".*\.(?:pth|egg-link)|_+editable.*\.py|_.*_editable.*\.py"
_PLUGIN = "apiproof_impact_plugin"


def make_virtualenv_in_copy(environment: PythonEnvironment, prefix: str, copy: Copy) -> None:
    python = environment.interpreter()
    original = make_virtualenv(prefix, python, copy.place_of(environment.folder))
    site = site_folders(prefix)[0]
    for path in original["path"]:
        if path.endswith(PYTHON_SITES):
            _link_site(path, site, copy)
    _add_pytest_plugin(site)
    programs = os.path.dirname(python)
    for name in files.names_in(programs):
        if not os.path.lexists(f"{prefix}/bin/{name}") and not name.startswith("activate"):
            _link_program(f"{programs}/{name}", prefix)


def _link_site(original: str, site: str, copy: Copy) -> None:
    for name in files.names_in(original):
        link = f"{site}/{name}"
        if name == "__pycache__" or os.path.lexists(link):
            continue
        if re.fullmatch(_NAMES_A_PROJECT, name):
            checkout = rf"{re.escape(copy.original)}(?=[/'\"\r\n]|$)"
            text = re.sub(checkout, lambda _: copy.top, files.peek(f"{original}/{name}"))
            files.write(link, os.fsencode(text), durable=False)
        else:
            os.symlink(f"{original}/{name}", link)


def _add_pytest_plugin(site: str) -> None:
    os.symlink(f"{DRIVERS}/pytest_plugin.py", f"{site}/{_PLUGIN}.py")
    metadata = {
        "METADATA": f"Metadata-Version: 2.1\nName: {_PLUGIN}\nVersion: 1\n",
        "entry_points.txt": f"[pytest11]\n{_PLUGIN} = {_PLUGIN}\n",
    }
    for name, text in metadata.items():
        files.write(f"{site}/{_PLUGIN}-1.dist-info/{name}", text.encode(), durable=False)


def _link_program(program: str, prefix: str) -> None:
    """An overlay's own wrapper names the overlay's Python, and must name ours."""
    theirs = shlex.quote(f"{os.path.dirname(program)}/python")
    start = files.head(program, _SCRIPT_SIZE)
    if not start.startswith(f"#!/bin/sh\nexec {theirs} "):
        link_program(program, prefix)
        return
    wrapper = f"{prefix}/bin/{os.path.basename(program)}"
    files.write(wrapper, os.fsencode(start.replace(theirs, shlex.quote(f"{prefix}/bin/python"))), durable=False)
    os.chmod(wrapper, 0o755)
