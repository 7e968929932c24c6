"""Gives a copy of the project a virtualenv: links to one side's packages, with editable installs led to the copy."""

from __future__ import annotations

import json
import os
import re
import shlex

from apiproof.impact.copies import Copy
from apiproof.impact.probing import DRIVERS
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.support import files, process
from apiproof.support.errors import Undecided

_MAKE_VIRTUALENV = """\
import json, sys, venv
venv.create(sys.argv[1], symlinks=True)
print(json.dumps([sys.executable, [p for p in sys.path if p.endswith(("site-packages", "dist-packages"))]]))
"""
# Where Python's path is long or has spaces, a script starts with sh, and its second line runs Python.
_PYTHON_SHEBANG = r"#!.*(?:python|pypy|\n'{3}exec')"
_SCRIPT_SIZE = 4000
_NAMES_A_PROJECT = r".*\.(?:pth|egg-link)|_+editable.*\.py|_.*_editable.*\.py"
_PLUGIN = "apiproof_impact_plugin"


def make_virtualenv(environment: PythonEnvironment, prefix: str, copy: Copy) -> None:
    command = [environment.interpreter(), "-E", "-B", "-c", _MAKE_VIRTUALENV, prefix]
    done = process.run(command, cwd=os.path.dirname(copy.top), timeout=process.INSTALL_TIMEOUT)
    if done.code != 0:
        raise Undecided(f"no virtualenv could be made for the tests: {done.cause()}")
    python, sites = json.loads(done.text.strip().rpartition("\n")[2])
    site = f"{prefix}/lib/{files.names_in(f'{prefix}/lib')[0]}/site-packages"
    for original in sites:
        _link_site(original, site, copy)
    _add_pytest_plugin(site)
    programs = os.path.dirname(python)
    for name in files.names_in(programs):
        if not os.path.lexists(f"{prefix}/bin/{name}") and not name.startswith("activate"):
            _link_program(f"{programs}/{name}", f"{prefix}/bin/{name}")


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


def _link_program(program: str, link: str) -> None:
    """A script names the Python that it was installed for, so it needs a wrapper."""
    start = files.head(program, _SCRIPT_SIZE)
    theirs, ours = os.path.dirname(program), os.path.dirname(link)
    if re.match(_PYTHON_SHEBANG, start):
        script = f'#!/bin/sh\nexec {shlex.join([f"{ours}/python", program])} "$@"\n'
    elif start.startswith("#!") and shlex.quote(f"{theirs}/python") in start:  # an overlay's own wrapper
        script = files.peek(program).replace(shlex.quote(f"{theirs}/python"), shlex.quote(f"{ours}/python"))
    else:
        os.symlink(program, link)
        return
    files.write(link, os.fsencode(script), durable=False)
    os.chmod(link, 0o755)
