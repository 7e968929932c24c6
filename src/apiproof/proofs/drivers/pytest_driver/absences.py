"""After the tests, asks the package for each name that the proof used. What it refuses is missing from this version."""

from __future__ import annotations

import sys
import warnings
from importlib import import_module
from types import ModuleType

from .job import UsedName

_MOST_NAMES = 50


def missing_names(used_names: list[UsedName], modules: list[str]) -> dict[str, str]:
    """Each dotted name that the package with these modules lacks, with the error."""
    warnings.simplefilter("ignore")
    missing: dict[str, str] = {}
    for used in used_names:
        dotted = ".".join([used.module, *used.attributes])
        root = _loaded_root(dotted, modules)
        if root and len(missing) < _MOST_NAMES:
            missing.update(_first_missing(root, dotted, used.module))
    return missing


def _is_within(dotted: str, module: str) -> bool:
    return dotted == module or dotted.startswith(f"{module}.")


def _loaded_root(dotted: str, modules: list[str]) -> str | None:
    for module in modules:
        if _is_within(dotted, module) and module in sys.modules:
            return module
    return None


def _first_missing(root: str, dotted: str, imported_module: str) -> dict[str, str]:
    """Walk from the root to the dotted name. Only modules and classes are asked, since an instance's state varies."""
    owner: object = sys.modules[root]
    name = root
    root_depth = len(root.split("."))
    for attribute in dotted.split(".")[root_depth:]:
        if not isinstance(owner, (ModuleType, type)):
            break
        name = f"{name}.{attribute}"
        try:
            owner = import_module(name) if _is_within(imported_module, name) else _member(owner, name)
        except (AttributeError, ImportError) as error:
            if _is_about(error, name):
                return {name: f"{type(error).__name__}: {error}"}
            break
        except Exception:
            break
    return {}


def _member(owner: object, name: str) -> object:
    """An attribute, or else a submodule that has not been imported yet."""
    try:
        return getattr(owner, name.rpartition(".")[2])
    except AttributeError as attribute_error:
        if not isinstance(owner, ModuleType):
            raise
        try:
            return import_module(name)
        except ModuleNotFoundError as import_error:
            if _is_about(import_error, name):
                raise attribute_error from None
            raise import_error from None


def _is_about(error: BaseException, name: str) -> bool:
    """False if it comes from an optional dependency that is not installed, which says nothing about the version."""
    if isinstance(error, ModuleNotFoundError):
        return error.name == name
    follows_failed_import = isinstance(error.__cause__ or error.__context__, ImportError)
    if follows_failed_import and not isinstance(error, AttributeError):
        return False
    return name.rpartition(".")[2] in str(error) and "pip install" not in str(error)
