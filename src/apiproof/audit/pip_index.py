"""Asks the real pip, in the project's Python, so that every setting that `pip install` has applies."""

from __future__ import annotations

import json
import multiprocessing
import os
import re
from http import HTTPStatus
from multiprocessing.pool import ThreadPool
from typing import Any

from apiproof.audit.releases import Releases, is_newer, newest_final
from apiproof.packages.python.environment import PythonEcosystem
from apiproof.packages.python.overlay import pip_for
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support import process
from apiproof.support.errors import Undecided

_DRIVER = os.path.join(os.path.dirname(__file__), "pip_driver.py")
_PIP_FAILED = "pip failed: it needs Python 3.8 or later, settings that it can read, and a well-formed index"
_CAUSE_BY_ERROR_WORD = {
    "SSL": "has a certificate that pip does not trust",
    "Proxy": "cannot be reached through the proxy",
    "Timeout": "took too long",
    "Retry": "answered with a server error",
    "NotAPIContent": "did not answer as an index does",
}


class PipIndex:
    valid_name = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)

    def __init__(self, project: Project, folder: str, timeout: float) -> None:
        self._folder = folder
        self._timeout = timeout
        self._python = project.part(PythonEcosystem).environment(folder).interpreter()
        self._pip = _install_pip(self._python, folder, timeout)

    def releases(self, name: str) -> Releases | None:
        command = [self._python, "-B", _DRIVER, self._pip, name]
        env = process.steady(dict(os.environ))
        result = process.run(command, cwd=self._folder, timeout=self._timeout, env=env, errors=False)
        if result.code is None:
            return None
        if result.code != 0:
            raise Undecided(_PIP_FAILED)
        last_line = result.text.strip().rpartition("\n")[2]
        return _read_report(json.loads(last_line))


def _install_pip(python: str, folder: str, timeout: float) -> str:
    """On first need the bundled pip comes from an index too, so the same limit holds."""
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(pip_for, (python, folder)).get(timeout)
        except multiprocessing.TimeoutError:
            raise Undecided(f"installing apiproof's own pip took over {timeout:g} seconds") from None


def _read_report(report: dict[str, Any]) -> Releases:
    """The report is what pip_driver.py prints."""
    for failure in report["failures"]:
        if failure["status"] != HTTPStatus.NOT_FOUND:
            raise Undecided(f"the index at {failure['host'] or 'a local path'} {_cause_of(failure)}")
    versions = tuple(report["installable"])
    newest = newest_final(versions, PYPI)
    out_of_reach = newest_final(report["incompatible"], PYPI)
    if out_of_reach and (newest is None or is_newer(out_of_reach, newest, PYPI)):
        return Releases(newest, out_of_reach, _why_incompatible(out_of_reach, report), versions)
    if newest is None:
        raise Undecided("no index has a final release of it")
    return Releases(newest, versions=versions)


def _cause_of(failure: dict[str, Any]) -> str:
    if failure["status"]:
        return f"answered HTTP {failure['status']}"
    for word, cause in _CAUSE_BY_ERROR_WORD.items():
        if word in failure["error"]:
            return cause
    return "cannot be reached"


def _why_incompatible(version: str, report: dict[str, Any]) -> str:
    if required_python := report["incompatible"][version]:
        return f"{version} needs Python {required_python}, and the project has {report['python']}"
    return f"{version} has no build for this platform and Python {report['python']}"
