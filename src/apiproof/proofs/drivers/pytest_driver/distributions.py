"""Which version of a package is installed, and whether that is the code that ran."""

from __future__ import annotations

import os
import sys
from importlib import metadata

from .report import Installed


def find(names: list[str]) -> Installed | None:
    """The first of these distributions that is installed."""
    for name in names:
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        return Installed(distribution.metadata["Name"], distribution.version, _site_of(distribution))
    return None


def _site_of(distribution: metadata.Distribution) -> str | None:
    is_editable = "editable" in (distribution.read_text("direct_url.json") or "")
    if is_editable or not distribution.read_text("RECORD"):
        return None
    return os.path.abspath(str(distribution.locate_file("")))


def shadowing_problem(modules: list[str], installed: Installed) -> str | None:
    """The version in the metadata counts only if the code that ran lies beside it."""
    if not installed.site:
        return None
    for name in modules:
        # Through __dict__, so that a lazy module's __getattr__ does not run.
        path = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if isinstance(path, str) and not os.path.abspath(path).startswith(installed.site + os.sep):
            return f"{name} was loaded from {path}, which is not the installed {installed.name} {installed.version}"
    return None
