"""Asks the real pip, in the project's Python, on the indexes that the project's own tool would use."""

from __future__ import annotations

import multiprocessing
import re
from multiprocessing.pool import ThreadPool
from typing import Any

from apiproof.audit.releases import Releases, is_newer, newest_final
from apiproof.packages.python.environment import PythonEcosystem
from apiproof.packages.python.pip import Pip, pip_for
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support.errors import Undecided


class PipIndex:
    valid_name = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)

    def __init__(self, project: Project, folder: str, timeout: float) -> None:
        environment = project.part(PythonEcosystem).environment(folder)
        python, folder = environment.interpreter(), environment.folder  # the one given may be a script
        self._pip = Pip(_install_pip(python, folder, timeout), python, folder, environment.package_sources())
        self._timeout = timeout

    def releases(self, name: str) -> Releases | None:
        report = self._pip.releases(name, self._timeout)
        if report is None:
            return None
        return _read_report(report)


def _install_pip(python: str, folder: str, timeout: float) -> str:
    """On first need the bundled pip comes from an index too, so the same limit holds."""
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(pip_for, (python, folder)).get(timeout)
        except multiprocessing.TimeoutError:
            raise Undecided(f"installing apiproof's own pip took over {timeout:g} seconds") from None


def _read_report(report: dict[str, Any]) -> Releases:
    """The report is what pip_driver.py prints."""
    versions = tuple(report["installable"])
    newest = newest_final(versions, PYPI)
    out_of_reach = newest_final(report["incompatible"], PYPI)
    if out_of_reach and (newest is None or is_newer(out_of_reach, newest, PYPI)):
        return Releases(newest, out_of_reach, _why_incompatible(out_of_reach, report), versions)
    if newest is None:
        raise Undecided("no index has a final release of it")
    return Releases(newest, versions=versions)


def _why_incompatible(version: str, report: dict[str, Any]) -> str:
    if required_python := report["incompatible"][version]:
        return f"{version} needs Python {required_python}, and the project has {report['python']}"
    return f"{version} has no build for this platform and Python {report['python']}"
