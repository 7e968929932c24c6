"""Reads the job, starts pytest without letting its libraries stand in for the project's, and writes the report."""

from __future__ import annotations

import json
import os
import platform
import sys
from importlib import metadata
from typing import Any, Callable

from .absences import absences
from .origins import Origins
from .source import Source
from .watch import Watch

_PYTESTS_OWN = ("pytest", "_pytest")
_OPTIONS = """
-q -s --noconftest --runxfail --tb=no -p no:cacheprovider -p no:faulthandler -p no:doctest -p no:junitxml -p no:pastebin
-p no:stepwise -p no:threadexception -o verbosity_assertions=2
"""


def main(job_file: str) -> None:
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    installed = [_installed(package["distributions"]) for package in job["packages"]]
    report: dict[str, Any] = {"runtime": f"python {platform.python_version()}", "packages": installed, "tests": []}
    if all(installed):
        report.update(_run(job))
        for package, found in zip(job["packages"], installed):
            report["problem"] = report["problem"] or _shadowed(package["modules"], found or {})
            (found or {})["missing"] = absences(job["names"], package["modules"])
    with open(job["report"], "w", encoding="utf-8") as file:
        json.dump(report, file)
    sys.stdout.flush()
    os._exit(0)  # a thread that the proof left running must not hold up the answer


def _installed(names: list[str]) -> dict[str, Any] | None:
    for name in names:
        try:
            found = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        is_editable = "editable" in (found.read_text("direct_url.json") or "") or not found.read_text("RECORD")
        site = None if is_editable else os.path.abspath(str(found.locate_file("")))
        return {"name": found.metadata["Name"], "version": found.version, "site": site}
    return None


def _shadowed(modules: list[str], found: dict[str, Any]) -> str | None:
    """The version in the metadata counts only if the code that ran lies beside it."""
    for name in modules if found["site"] else ():
        path = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if isinstance(path, str) and not os.path.abspath(path).startswith(found["site"] + os.sep):
            return f"{name} was loaded from {path}, which is not the installed {found['name']} {found['version']}"
    return None


def _run(job: dict[str, Any]) -> dict[str, Any]:
    try:
        source = Source(job["proof"])
    except (SyntaxError, ValueError) as error:
        return {"problem": f"the proof has a syntax error: {error}"}
    modules = [module for package in job["packages"] for module in package["modules"]]
    names = [name for package in job["packages"] for name in package["distributions"]]
    give_back = _borrow(job["pytest"])
    import pytest

    from .coroutines import Coroutines
    from .plugin import Reporter

    reporter = Reporter(Watch(source, Origins(modules, names)), bool(modules), give_back)
    sys.settrace(None)
    folder = os.path.dirname(job["proof"])
    with open(os.path.join(folder, "pytest.ini"), "w") as file:
        file.write("[pytest]\n")
    places = ["-c", file.name, "--rootdir", folder, "--basetemp", os.path.join(folder, "tmp")]
    code = pytest.main([*_OPTIONS.split(), *places, job["proof"]], [reporter, Coroutines()])
    stopped = None if code in (0, 1, 5) else f"pytest stopped early, with exit status {int(code)}"
    return {"tests": reporter.tests, "problem": reporter.problem or stopped}


def _borrow(folder: str | None) -> Callable[[], None]:
    """Put our pytest first on the path. The result takes it off again, and its libraries out of `sys.modules`."""
    if folder is None:
        return lambda: None
    ours = {name.partition(".")[0] for name in os.listdir(folder)} - {"bin", ""}

    def take(names: set[str]) -> dict[str, Any]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in names}

    def give_back() -> None:
        sys.path.remove(folder)
        take(ours - set(_PYTESTS_OWN))
        sys.modules.update((name, module) for name, module in theirs.items() if not name.startswith(_PYTESTS_OWN))

    theirs = take(ours)
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = False  # only into our folder, where it saves a second on every later run
    __import__("pytest")
    sys.dont_write_bytecode = True
    return give_back
